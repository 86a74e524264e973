package dev.retry;

import static dev.retry.Strategy.constant;
import static dev.retry.Strategy.maxAttempts;
import static java.time.Duration.ofSeconds;

import dev.retry.internal.Clock;
import dev.retry.internal.Engine;
import dev.retry.internal.limit.Dependencies;
import dev.retry.internal.limit.Limits;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Calls under a strategy's limits, in a simulated world, whose attempts the test answers. */
abstract class LimitsFixture extends Fixture {

  final World world = new World();
  final Dependencies dependencies = new Dependencies();

  /** The names of the attempts that have started, in their order. */
  final List<String> started = new ArrayList<>();

  private final Map<String, CompletableFuture<Object>> attempts = new HashMap<>();

  /** A failure in which the server asks for a wait. */
  static final class Throttled extends IOException {
    final Duration askedWait;

    Throttled(int seconds) {
      this.askedWait = ofSeconds(seconds);
    }
  }

  static Limits places(int most) {
    return new Limits(null, null, false, most, false, ofSeconds(30));
  }

  static Limits sharedWait(int most) {
    return new Limits(null, null, false, most, true, ofSeconds(30));
  }

  static Limits breaker(int window) {
    var breaker = new Limits.Breaker(1, window, ofSeconds(10));
    return new Limits(null, breaker, false, Limits.UNLIMITED, false, ofSeconds(30));
  }

  Retry limited(Limits limits, int attempts) {
    return limited(limits, attempts, world);
  }

  Retry limited(Limits limits, int attempts, Clock time) {
    dependencies.configure(limits, time);
    Retry retry =
        Retry.builder(maxAttempts(attempts, constant(ofSeconds(1))))
            .clock(time)
            .executor(Runnable::run)
            .listener(events)
            .retryAfter(
                failure ->
                    failure instanceof Throttled asked
                        ? Optional.of(asked.askedWait)
                        : Optional.empty())
            .build();
    return Engine.of(retry).replaceable(dependencies);
  }

  static Retry keyed(Retry retry, String key) {
    return Engine.of(retry).forKey(key);
  }

  /** Starts a call whose attempts run until the test answers them by name. */
  Call start(Retry retry, String name) {
    return new Call(retry.callAsync(() -> attempt(name)));
  }

  /** Starts several such calls together. */
  CompletableFuture<Void> fanOut(Retry retry, String... names) {
    return CompletableFuture.allOf(
        Stream.of(names)
            .map(name -> start(retry, name).result())
            .toArray(CompletableFuture[]::new));
  }

  /** A call that a test may leave running. */
  record Call(CompletableFuture<Object> result) {
    RetryLimitExceededException limit() {
      return (RetryLimitExceededException) result.handle((value, failure) -> failure).getNow(null);
    }

    void cancel() {
      result.cancel(true);
    }
  }

  CompletableFuture<Object> attempt(String name) {
    var attempt = new CompletableFuture<Object>();
    started.add(name);
    attempts.put(name, attempt);
    return attempt;
  }

  void succeed(String name) {
    answerWithoutRunningTimers(name);
    world.pass(Duration.ZERO);
  }

  /** The calls that get a place from this success have not yet started when it returns. */
  void answerWithoutRunningTimers(String name) {
    attempts.get(name).complete("ok");
  }

  void fail(String name, Throwable failure) {
    attempts.get(name).completeExceptionally(failure);
    world.pass(Duration.ZERO);
  }

  int placesTaken() {
    return dependencies.withoutKey().places().taken();
  }
}
