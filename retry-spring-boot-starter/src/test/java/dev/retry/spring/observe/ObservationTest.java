package dev.retry.spring.observe;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import brave.handler.MutableSpan;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.fixture.RetryLog;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.contextpropagation.ObservationThreadLocalAccessor;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class ObservationTest {

  public static class Service {
    @Retryable
    public String blocking(Flaky flaky) {
      return flaky.call();
    }

    @Retryable
    public CompletableFuture<String> future(Supplier<CompletableFuture<String>> work) {
      return work.get();
    }

    @Retryable
    public Mono<String> mono(Mono<String> work) {
      return work;
    }
  }

  @RegisterExtension final RetryLog log = new RetryLog();

  private final Traces traces = new Traces();
  private final ExecutorService pool = Executors.newSingleThreadExecutor();
  private final ApplicationContextRunner app =
      app("retry.defaults: {type: linear, delay: 1s}")
          .withBean(Service.class)
          .withBean("retryExecutor", Executor.class, () -> task -> pool.execute(task))
          .withBean(ObservationRegistry.class, () -> traces.registry);

  @AfterEach
  void nothingStaysOnAThread() throws Exception {
    try (traces) {
      assertThat(traces.registry.getCurrentObservation()).isNull();
      assertThat(pool.submit(traces.registry::getCurrentObservation).get()).isNull();
    } finally {
      pool.shutdown();
    }
  }

  private static List<String> twoRetriesOf(String who) {
    String failed = " failed on java.lang.IllegalStateException, retrying in ";
    return List.of(
        "retry " + who + ": attempt 1" + failed + "1s",
        "retry " + who + ": attempt 2" + failed + "2s");
  }

  private <T> T observe(String name, Supplier<T> work) {
    return Observation.createNotStarted(name, traces.registry).observe(work);
  }

  @Test
  void eachRetryIsAnEventInTheCallersSpanAndGivingUpIsNot() {
    app.run(
        context ->
            assertThatThrownBy(
                    () ->
                        observe(
                            "request", () -> context.getBean(Service.class).blocking(Flaky.down())))
                .isInstanceOf(RetryLimitExceededException.class));

    assertThat(traces.eventsOf("request")).isEqualTo(twoRetriesOf("Service.blocking"));
  }

  @Test
  void aPlainCallIsNamedByItsStrategy() {
    app.run(
        context ->
            observe(
                "request",
                () -> context.getBean(Retries.class).get("default").call(new Flaky(2)::call)));

    assertThat(traces.eventsOf("request")).isEqualTo(twoRetriesOf("default"));
  }

  @ParameterizedTest(name = "with context-propagation: {0}")
  @ValueSource(booleans = {true, false})
  void laterAttemptsOfAFutureBelongToTheCallersSpan(boolean propagation) {
    var flaky = new Flaky(2);
    Supplier<CompletableFuture<String>> work =
        () -> observe("attempt", () -> CompletableFuture.supplyAsync(flaky::call));
    (propagation ? app : app.withClassLoader(new FilteredClassLoader("io.micrometer.context")))
        .run(
            context ->
                observe("request", () -> context.getBean(Service.class).future(work).join()));

    assertThat(traces.eventsOf("request")).isEqualTo(twoRetriesOf("Service.future"));
    assertThat(traces.named("attempt"))
        .hasSize(3)
        .extracting(MutableSpan::parentId)
        .containsOnly(traces.named("request").get(0).id());
  }

  @ParameterizedTest(name = "failing on another thread: {0}")
  @ValueSource(booleans = {true, false})
  void anObservationInTheReactorContextGetsTheEvents(boolean elsewhere) {
    Mono<String> work =
        Mono.fromSupplier(new Flaky(2)::call)
            .subscribeOn(elsewhere ? Schedulers.boundedElastic() : Schedulers.immediate());
    Observation request = Observation.start("request", traces.registry);
    app.run(
        context ->
            context
                .getBean(Service.class)
                .mono(work)
                .contextWrite(view -> view.put(ObservationThreadLocalAccessor.KEY, request))
                .block());
    request.stop();

    assertThat(traces.eventsOf("request")).isEqualTo(twoRetriesOf("Service.mono"));
  }

  @Test
  void anObservationOnTheSubscribersThreadGetsTheEvents() {
    Mono<String> work = Mono.fromSupplier(new Flaky(2)::call);
    app.run(context -> observe("request", () -> context.getBean(Service.class).mono(work).block()));

    assertThat(traces.eventsOf("request")).isEqualTo(twoRetriesOf("Service.mono"));
  }

  @Test
  void aCallThatOutlivesItsObservationStillSucceeds() {
    var firstAttempt = new CompletableFuture<String>();
    Supplier<CompletableFuture<String>> work =
        () ->
            Retries.currentAttempt() == 1 ? firstAttempt : CompletableFuture.completedFuture("ok");
    app.run(
        context -> {
          var result = observe("request", () -> context.getBean(Service.class).future(work));
          firstAttempt.completeExceptionally(new IllegalStateException());

          assertThat(result.join()).isEqualTo("ok");
        });

    assertThat(traces.named("request")).hasSize(1);
    assertThat(log.warnings()).isEmpty();
  }

  @Test
  void aParentAndAChildContextAddEachEventOnce() {
    app.run(
        parent ->
            app("retry.defaults: {type: linear, delay: 1s}")
                .withParent(parent)
                .withBean("own", Service.class)
                .run(
                    child ->
                        observe(
                            "request",
                            () -> child.getBean("own", Service.class).blocking(new Flaky(2)))));

    assertThat(traces.eventsOf("request")).isEqualTo(twoRetriesOf("Service.blocking"));
  }

  @Test
  void withoutAnObservationNoSpanIsMade() {
    app.run(context -> context.getBean(Service.class).blocking(new Flaky(2)));

    assertThat(traces.finished).isEmpty();
    assertThat(log.warnings()).isEmpty();
  }
}
