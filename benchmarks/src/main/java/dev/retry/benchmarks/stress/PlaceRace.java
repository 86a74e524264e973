package dev.retry.benchmarks.stress;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;

import dev.retry.Retry;
import dev.retry.Strategy;
import dev.retry.benchmarks.contest.Flaky;
import dev.retry.internal.Engine;
import dev.retry.internal.limit.Dependencies;
import dev.retry.internal.limit.Limits;
import dev.retry.internal.time.Shutdown;
import dev.retry.internal.time.SystemClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;

/**
 * Four calls compete for one place, while two threads free it, cancel calls, change the limit and
 * shut down. Real timers end attempts and queueing. One of the calls makes a nested call.
 */
final class PlaceRace {

  private static final int CALLS = 4;

  enum Move {
    SUCCEED,
    FAIL,
    CANCEL,
    RAISE_LIMIT,
    LOWER_LIMIT,
    SHUT_DOWN
  }

  private final Dependencies dependencies = new Dependencies();
  private final Shutdown shutdown = new Shutdown();
  private final Duration queueTime;
  private final Retry retry;
  private final List<CompletableFuture<Object>> calls = new ArrayList<>();
  private final Queue<CompletableFuture<Object>> attempts = new ConcurrentLinkedQueue<>();

  /** The highest limit that has been in force. A lower one lets running attempts finish. */
  private volatile int highestLimit = 1;

  private volatile boolean limitPassed;

  PlaceRace(SplittableRandom random) {
    queueTime = random.nextBoolean() ? ofMinutes(10) : ofNanos(random.nextInt(1, 5_000_000));
    setLimit(1);
    Retry.Builder settings = Retry.builder(Strategy.maxAttempts(2, Strategy.always()));
    if (random.nextBoolean()) {
      settings.attemptTimeout(ofNanos(random.nextInt(1, 5_000_000)));
    }
    Retry stoppable =
        Engine.of(settings.build())
            .with(
                policy -> {
                  policy.shutdown = shutdown;
                  policy.log = (level, line) -> {};
                });
    retry = Engine.of(stoppable).replaceable(dependencies);
    int nesting = random.nextInt(CALLS);
    for (int call = 0; call < CALLS; call++) {
      calls.add(
          retry.callAsync(call == nesting ? () -> retry.callAsync(this::attempt) : this::attempt));
    }
  }

  private CompletableFuture<Object> attempt() {
    var attempt = new CompletableFuture<Object>();
    synchronized (attempts) {
      attempts.removeIf(Future::isDone);
      attempts.add(attempt);
      if (attempts.stream().filter(other -> !other.isDone()).count() > highestLimit) {
        limitPassed = true;
      }
    }
    return attempt;
  }

  private void setLimit(int most) {
    synchronized (dependencies) {
      dependencies.configure(
          new Limits(null, null, false, most, false, queueTime), SystemClock.INSTANCE);
    }
  }

  void make(Move move, int call) {
    switch (move) {
      case SUCCEED -> attempts.stream().findFirst().ifPresent(attempt -> attempt.complete("ok"));
      case FAIL ->
          attempts.stream()
              .findFirst()
              .ifPresent(attempt -> attempt.completeExceptionally(Flaky.FAILURE));
      case CANCEL -> calls.get(call % CALLS).cancel(true);
      case RAISE_LIMIT -> {
        highestLimit = 2;
        setLimit(2);
      }
      case LOWER_LIMIT -> setLimit(1);
      case SHUT_DOWN -> shutdown.end();
    }
  }

  /** Answers whatever is running. Returns whether every call has ended and every place is free. */
  boolean tryToEnd() {
    attempts.forEach(attempt -> attempt.complete("ok"));
    return calls.stream().allMatch(Future::isDone)
        && dependencies.withoutKey().places().taken() == 0;
  }

  boolean passedTheLimit() {
    return limitPassed;
  }
}
