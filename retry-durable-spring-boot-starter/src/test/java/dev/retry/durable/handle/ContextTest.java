package dev.retry.durable.handle;

import static dev.retry.durable.fixture.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.retry.RetryListener;
import dev.retry.durable.DurableCalls;
import dev.retry.durable.InOneApp;
import dev.retry.durable.fixture.Calls;
import dev.retry.spring.Retries;
import io.micrometer.context.ContextRegistry;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.otel.bridge.OtelBaggageManager;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

/** What travels from the code that stores a call to its attempts. */
class ContextTest extends InOneApp {

  private static final ThreadLocal<Object> TENANT = new ThreadLocal<>();

  private final InMemorySpanExporter exporter = InMemorySpanExporter.create();
  private final List<String> seen = new CopyOnWriteArrayList<>();

  @BeforeEach
  void register() {
    ContextRegistry.getInstance().registerThreadLocalAccessor("tenant", TENANT);
  }

  @AfterEach
  void forget() {
    ContextRegistry.getInstance().removeThreadLocalAccessor("tenant");
    TENANT.remove();
    MDC.clear();
  }

  private Tracer newTracer() {
    var provider =
        SdkTracerProvider.builder().addSpanProcessor(SimpleSpanProcessor.create(exporter)).build();
    var current = new OtelCurrentTraceContext();
    return new OtelTracer(
        provider.get("test"),
        current,
        event -> {},
        new OtelBaggageManager(current, List.of("card"), List.of()));
  }

  private void look() {
    Map<String, String> logged =
        new TreeMap<>(Objects.requireNonNullElse(MDC.getCopyOfContextMap(), Map.of()));
    logged.remove("retryCallId");
    seen.add(TENANT.get() + " " + logged);
  }

  @Test
  @SuppressWarnings("try") // The scopes are only opened and closed.
  void aRequestAndItsAttemptsAfterARestartAreOneTraceWithoutItsBaggage() {
    Tracer tracer = newTracer();
    start(Calls.class, tracer, "retry.durable.threads=0");
    Span request = tracer.nextSpan().name("request").start();
    try (var span = tracer.withSpan(request);
        var baggage = tracer.createBaggageInScope("card", "4111-1111")) {
      app.getBean(Calls.class).plain("a");
    }
    request.end();
    assertThat(db.data())
        .singleElement()
        .asString()
        .contains("\"format\":1")
        .doesNotContain("4111-1111");

    script.fail(1);
    start(Calls.class, newTracer());
    eventually(() -> assertThat(exporter.getFinishedSpanItems()).hasSize(3));
    List<SpanData> attempts =
        exporter.getFinishedSpanItems().stream()
            .skip(1)
            .sorted(Comparator.comparing(SpanData::getStartEpochNanos))
            .toList();
    assertThat(attempts).extracting(SpanData::getName).containsOnly("durable plain");
    assertThat(attempts).extracting(SpanData::getTraceId).containsOnly(request.context().traceId());
    assertThat(attempts)
        .extracting(SpanData::getParentSpanId)
        .containsOnly(request.context().spanId());
    assertThat(attempts)
        .map(span -> span.getStatus().getStatusCode() == StatusCode.ERROR)
        .containsExactly(true, false);
  }

  @Test
  void carriedValuesAreInAttemptsListenersAndFallbacksAndNothingReachesTheNextCall() {
    RetryListener listener = failed -> look();
    start(
        Calls.class,
        listener,
        "retry.durable.threads=1",
        "retry.durable.carry=tenant, requestId",
        "retry.strategies.calls.max-attempts=1");
    script.body =
        attempt -> {
          look();
          assertThat(MDC.get("retryCallId")).isEqualTo(Retries.currentCallId());
          if (attempt == 1) {
            throw new IOException();
          }
        };
    script.fallback =
        () -> {
          look();
          MDC.put("left", "behind");
        };
    TENANT.set("acme");
    MDC.setContextMap(Map.of("requestId", "r-1", "password", "hunter2"));
    app.getBean(Calls.class).write("a");
    awaitNoRows();
    TENANT.remove();
    MDC.clear();
    app.getBean(Calls.class).plain("b");
    awaitNoRows();
    assertThat(seen)
        .containsExactly(
            "acme {requestId=r-1}", "acme {requestId=r-1}", "acme {requestId=r-1}", "null {}");
  }

  @Test
  void runDueHidesTheCallersValuesAndGivesThemBack() {
    start(Calls.class, "retry.durable.threads=0", "retry.durable.carry[0]=tenant");
    script.body = attempt -> look();
    app.getBean(Calls.class).plain("without");
    assertThat(db.data().get(0)).contains("\"format\":1");
    TENANT.set("acme");
    app.getBean(Calls.class).plain("with");
    assertThat(db.data())
        .anyMatch(row -> row.contains("\"format\":2") && row.contains("\"tenant\":\"acme\""));
    TENANT.set("admin");
    MDC.put("user", "root");
    app.getBean(DurableCalls.class).runDue();
    look();
    assertThat(seen).containsExactlyInAnyOrder("null {}", "acme {}", "admin {user=root}");
  }

  @Test
  void valuesThatAreTooLargeAreRefusedAndOneThatIsNoTextIsWarnedOf() {
    Calls calls =
        start(Calls.class, "retry.durable.threads=0", "retry.durable.carry=tenant")
            .getBean(Calls.class);
    TENANT.set("x".repeat(4097));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> calls.plain("a"))
        .withMessageContainingAll("Calls.plain", "tenant", "4 kB");
    TENANT.set(17);
    calls.plain("a");
    calls.plain("b");
    assertThat(warnings.all).singleElement().asString().contains("\"tenant\"", "java.lang.Integer");
  }
}
