package dev.retry.spring.reactive;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.refusal;
import static dev.retry.spring.runners.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.runners.Failure;
import dev.retry.spring.runners.Patience;
import dev.retry.spring.runners.scenarios.CallerState;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;
import reactor.test.publisher.TestPublisher;
import reactor.util.context.Context;

/** What only publishers do. The rules that all return types share are in {@code runners}. */
class PublishersTest {

  static class Source {
    @Retryable
    public <T> Mono<T> mono(Supplier<Mono<T>> body) {
      return body.get();
    }

    @Retryable(fallback = "spare")
    public Flux<String> flux(Supplier<Flux<String>> body) {
      return body.get();
    }

    Flux<String> spare(Supplier<Flux<String>> body) {
      return Flux.just("x", "y", "z");
    }

    @Retryable
    public Publisher<String> publisher(Supplier<Publisher<String>> body) {
      return body.get();
    }
  }

  static class Polled {
    @Retryable(until = "#result != null")
    public Flux<String> all() {
      return Flux.empty();
    }
  }

  private interface Check {
    void accept(Source source, Events events) throws Exception;
  }

  private static void withSource(Check check) {
    app()
        .withBean(Source.class)
        .run(context -> check.accept(context.getBean(Source.class), context.getBean(Events.class)));
  }

  private static Flux<String> after(Flaky flaky, Flux<String> elements) {
    return Mono.fromCallable(flaky::call).thenMany(elements);
  }

  @Test
  void nothingRunsBeforeSubscriptionAndEachSubscriberCountsForItself() {
    withSource(
        (source, events) -> {
          var bodies = new AtomicInteger();
          Mono<String> result =
              source.mono(
                  () ->
                      bodies.incrementAndGet() % 3 == 0
                          ? Mono.just("ok")
                          : Mono.error(new Failure(1)));
          assertThat(bodies).hasValue(0);

          assertThat(result.block(Patience.LIMIT)).isEqualTo("ok");
          assertThat(bodies).hasValue(3);
          assertThat(result.block(Patience.LIMIT)).isEqualTo("ok");
          assertThat(events.finishes).extracting(FinishedCall::attempts).containsExactly(3, 3);
        });
  }

  @Test
  void aFluxThatHasEmittedIsNotRetriedAndHasNoFallback() {
    withSource(
        (source, events) -> {
          var failure = new Failure(1);

          StepVerifier.create(
                  source.flux(() -> Flux.just("a", "b").concatWith(Mono.error(failure))))
              .expectNext("a", "b")
              .expectErrorSatisfies(thrown -> assertThat(thrown).isSameAs(failure))
              .verify(Patience.LIMIT);
          assertThat(events.finishes)
              .extracting(FinishedCall::outcome, FinishedCall::attempts)
              .containsExactly(tuple(Outcome.HARD_STOP, 1));
        });
  }

  @Test
  void aLaterAttemptIsAskedForNoMoreThanTheSubscriberWants() {
    withSource(
        (source, events) -> {
          List<Long> requests = new CopyOnWriteArrayList<>();
          Flux<String> elements =
              after(new Flaky(2), Flux.just("a", "b", "c").doOnRequest(requests::add));

          StepVerifier.create(source.flux(() -> elements), 1)
              .expectNext("a")
              .thenRequest(2)
              .expectNext("b", "c")
              .expectComplete()
              .verify(Patience.LIMIT);
          assertThat(requests).containsExactly(1L, 2L);
        });
  }

  @Test
  void theFallbacksElementsWaitForDemandToo() {
    withSource(
        (source, events) ->
            StepVerifier.create(source.flux(() -> Flux.error(new Failure(1))), 1)
                .expectNext("x")
                .thenRequest(2)
                .expectNext("y", "z")
                .expectComplete()
                .verify(Patience.LIMIT));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void leavingAfterAnElementStopsTheSourceAndCountsAsASuccess(boolean limitDemand) {
    withSource(
        (source, events) -> {
          var cancelled = new AtomicBoolean();
          Flux<String> endless =
              after(new Flaky(1), Mono.just("a").repeat().doOnCancel(() -> cancelled.set(true)));

          assertThat(
                  source
                      .flux(() -> endless)
                      .take(2, limitDemand)
                      .collectList()
                      .block(Patience.LIMIT))
              .containsExactly("a", "a");

          eventually(() -> cancelled.get() && !events.finishes.isEmpty());
          assertThat(events.outcomes()).containsExactly(Outcome.SUCCESS);
        });
  }

  @Test
  void everyAttemptSeesTheSubscribersContext() {
    withSource(
        (source, events) -> {
          List<String> seen = new CopyOnWriteArrayList<>();
          Flaky flaky = new Flaky(2);
          Mono<String> reading =
              Mono.deferContextual(
                  context -> {
                    seen.add(context.get("tenant"));
                    return Mono.just(flaky.call());
                  });

          source
              .mono(() -> reading)
              .contextWrite(Context.of("tenant", "acme"))
              .block(Patience.LIMIT);

          assertThat(seen).containsExactly("acme", "acme", "acme");
        });
  }

  @Test
  void automaticPropagationPutsTheSubscribersContextOnEachAttemptsThread() {
    Hooks.enableAutomaticContextPropagation();
    try {
      withSource(
          (source, events) -> {
            List<String> seen = new CopyOnWriteArrayList<>();
            Flaky flaky = new Flaky(2);

            source
                .mono(
                    () -> {
                      seen.add(CallerState.ofThisThread());
                      return Mono.fromCallable(flaky::call);
                    })
                .contextWrite(Context.of(CallerState.TENANT_KEY, "acme"))
                .block(Patience.LIMIT);

            assertThat(seen).hasSize(3).allMatch(state -> state.endsWith("tenant acme"));
          });
    } finally {
      Hooks.disableAutomaticContextPropagation();
    }
  }

  @Test
  void aValueThatIsHeldBackWhenTheSubscriberLeavesGoesToItsDiscardHook() {
    withSource(
        (source, events) -> {
          List<String> released = new CopyOnWriteArrayList<>();
          TestPublisher<String> attempt = TestPublisher.create();
          Disposable subscriber =
              source
                  .mono(() -> Mono.fromDirect(attempt))
                  .doOnDiscard(String.class, released::add)
                  .subscribe();
          attempt.next("buffer");

          subscriber.dispose();

          assertThat(released).containsExactly("buffer");
          assertThat(events.outcomes()).containsExactly(Outcome.CANCELLED);
        });
  }

  @Test
  void aPlainPublisherIsRetriedAsAFlux() {
    withSource(
        (source, events) -> {
          Flux<String> elements = after(new Flaky(2), Flux.just("a", "b"));

          StepVerifier.create(source.publisher(() -> elements))
              .expectNext("a", "b")
              .expectComplete()
              .verify(Patience.LIMIT);
        });
  }

  @Test
  void untilOnAFluxFailsStartUp() {
    assertThat(refusal(app().withBean(Polled.class))).contains("Polled.all", "no single result");
  }
}
