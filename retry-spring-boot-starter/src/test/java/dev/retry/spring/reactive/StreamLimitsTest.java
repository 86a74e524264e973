package dev.retry.spring.reactive;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.runners.Patience.eventually;
import static dev.retry.spring.runners.Patience.failureOf;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.AttemptTimeoutException;
import dev.retry.spring.Retryable;
import dev.retry.spring.runners.Patience;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** What a timeout and a budget's turns mean for publishers. */
class StreamLimitsTest {

  static class Streams {
    @Retryable("timed")
    public Flux<Object> timed(Flux<Object> source) {
      return source;
    }

    @Retryable("timed")
    public Mono<Object> one(Mono<Object> source) {
      return source;
    }

    @Retryable("scarce")
    public Flux<Object> scarce(Flux<Object> source) {
      return source;
    }

    @Retryable(fallback = "rest", fallbackOn = IllegalStateException.class)
    public Flux<Integer> broken() {
      return Flux.just(1).concatWith(Mono.error(new IllegalStateException()));
    }

    Flux<Integer> rest() {
      return Flux.range(2, 9).doOnRequest(requested::add);
    }
  }

  private static final List<Long> requested = new CopyOnWriteArrayList<>();

  private final ApplicationContextRunner app =
      app("retry.strategies: {timed: {attempt-timeout: 200ms, max-attempts: 1}, scarce: {budget: 10%, budget-tokens: 1}}")
          .withBean(Streams.class);

  private static Flux<Object> failingOnce(Flux<Object> then) {
    var failed = new AtomicBoolean();
    return Flux.defer(() -> failed.getAndSet(true) ? then : Flux.error(new IOException()));
  }

  @Test
  void aStreamsTimeoutEndsAtItsFirstElement() {
    app.run(
        context -> {
          Flux<Object> slowAfterFirst = Flux.<Object>just(1).concatWith(Mono.delay(ofMillis(300)));

          assertThat(
                  context
                      .getBean(Streams.class)
                      .timed(slowAfterFirst)
                      .collectList()
                      .block(Patience.LIMIT))
              .containsExactly(1, 0L);
        });
  }

  @Test
  void aValueThatComesAfterTheTimeoutIsClosedAndReachesNobody() {
    app.run(
        context -> {
          Streams streams = context.getBean(Streams.class);
          var closed = new AtomicInteger();
          AutoCloseable late = closed::incrementAndGet;
          List<Subscriber<? super Object>> subscribers = new CopyOnWriteArrayList<>();
          Publisher<Object> deaf =
              subscriber -> {
                subscriber.onSubscribe(Operators.emptySubscription());
                subscribers.add(subscriber);
              };

          for (Publisher<Object> call :
              List.of(streams.timed(Flux.from(deaf)), streams.one(Mono.fromDirect(deaf)))) {
            assertThat(failureOf(Flux.from(call).collectList().toFuture()))
                .hasCauseInstanceOf(AttemptTimeoutException.class);
          }
          subscribers.forEach(subscriber -> subscriber.onNext(late));

          assertThat(closed).hasValue(2);
        });
  }

  @Test
  void aRetryFreesItsTurnAtItsFirstElement() {
    app.run(
        context -> {
          Streams streams = context.getBean(Streams.class);
          Sinks.Many<Object> endless = Sinks.many().unicast().onBackpressureBuffer();
          Disposable first = streams.scarce(failingOnce(endless.asFlux())).subscribe();
          eventually(() -> endless.currentSubscriberCount() == 1);
          var second = streams.scarce(failingOnce(Flux.just("ok"))).next().toFuture();

          endless.tryEmitNext("first").orThrow();

          assertThat(second.get(9, TimeUnit.SECONDS))
              .as("before a long turn is freed anyway")
              .isEqualTo("ok");
          first.dispose();
        });
  }

  @Test
  void aRetryLendsItsTurnToOneThatItSubscribesToOnAnotherThread() {
    app.run(
        context -> {
          Streams streams = context.getBean(Streams.class);
          Flux<Object> inner =
              streams.scarce(failingOnce(Flux.just("ok"))).subscribeOn(Schedulers.parallel());

          assertThat(streams.scarce(failingOnce(inner)).blockFirst(ofSeconds(9))).isEqualTo("ok");
        });
  }

  @Test
  void aFallbackAfterAnElementIsAskedOnlyForTheRestOfTheDemand() {
    app.run(
        context -> {
          assertThat(
                  context
                      .getBean(Streams.class)
                      .broken()
                      .take(3)
                      .collectList()
                      .block(Patience.LIMIT))
              .containsExactly(1, 2, 3);
          assertThat(requested).containsExactly(2L);
        });
  }

  @Test
  void aLateValueThatItsCancelledSourceDiscardsIsClosed() {
    app.run(
        context -> {
          var release = new CompletableFuture<Object>();
          var closed = new CompletableFuture<Object>();
          AutoCloseable late = () -> closed.complete("closed");
          Mono<Object> slow = Mono.fromFuture(release, true);

          assertThat(failureOf(context.getBean(Streams.class).one(slow).toFuture()))
              .hasCauseInstanceOf(AttemptTimeoutException.class);
          release.complete(late);

          assertThat(Patience.resultOf(closed)).isEqualTo("closed");
        });
  }
}
