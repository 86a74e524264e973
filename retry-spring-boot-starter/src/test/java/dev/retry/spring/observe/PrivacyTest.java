package dev.retry.spring.observe;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.RetryLog;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import reactor.core.publisher.Mono;

@ExtendWith(OutputCaptureExtension.class)
class PrivacyTest {

  private static final String CARD = "4111-1111";

  static class Service {
    @Retryable
    public String quote(String card) {
      throw new UncheckedIOException("refused " + card, new IOException(card));
    }

    @Retryable
    public CompletableFuture<String> future(String card) {
      return CompletableFuture.failedFuture(new IOException(card));
    }

    @Retryable
    public Mono<String> mono(String card) {
      return Mono.error(new IOException(card));
    }

    @Retryable(until = "#result.empty")
    public String echo(String card) {
      return card;
    }
  }

  @RegisterExtension final RetryLog log = new RetryLog();

  @Test
  @SuppressWarnings("deprecation") // Boot 3.5 has no other way to make the meter handler.
  void noArgumentOrResultIsShownEvenWhenAFailureQuotesIt(CapturedOutput console) {
    log.showDebug();
    MeterRegistry meters = new SimpleMeterRegistry();
    try (var traces = new Traces()) {
      traces
          .registry
          .observationConfig()
          .observationHandler(new DefaultMeterObservationHandler(meters));
      app("management.endpoints.web.exposure.include: retry")
          .withBean(Service.class)
          .withBean(MeterRegistry.class, () -> meters)
          .withBean(ObservationRegistry.class, () -> traces.registry)
          .run(
              context -> {
                Observation.createNotStarted("request", traces.registry)
                    .observe(() -> failInEveryWay(context.getBean(Service.class)));

                assertThat(context.getBean(RetryEndpoint.class).strategies().toString())
                    .contains("attempts_exhausted=4")
                    .doesNotContain(CARD);
              });

      assertThat(traces.eventsOf("request")).hasSize(8);
      assertThat(traces.finished.toString()).doesNotContain(CARD);
    }
    assertThat(log.debug()).filteredOn(line -> line.contains("retrying")).hasSize(8);
    assertThat(log.warnings()).hasSize(4);
    assertThat(console.getAll()).contains("gave up").doesNotContain(CARD);
    assertThat(meters.get("request.retry").counter().count()).isEqualTo(8);
    assertThat(meters.getMeters().stream().map(Meter::getId).toList().toString())
        .contains("Service.echo")
        .doesNotContain(CARD);
  }

  private static void failInEveryWay(Service service) {
    assertThatThrownBy(() -> service.quote(CARD)).hasMessageContaining(CARD);
    assertThatThrownBy(() -> service.future(CARD).join()).hasMessageContaining(CARD);
    assertThatThrownBy(() -> service.mono(CARD).block()).hasMessageContaining(CARD);
    assertThatThrownBy(() -> service.echo(CARD)).message().doesNotContain(CARD);
  }
}
