package dev.retry.benchmarks.stress;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.maxAttempts;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.retry.Attempt;
import dev.retry.AttemptTimeoutException;
import dev.retry.Cancellation;
import dev.retry.FailedAttempt;
import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.Retry;
import dev.retry.RetryListener;
import dev.retry.benchmarks.contest.Flaky;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One call whose attempts end at about their timeout, while a rival thread may cancel it. */
final class TimeoutRace implements RetryListener {

  enum Kind {
    BLOCKING,
    /** Inside an attempt of another retry, whose timeout is due at about the same time. */
    NESTED,
    FUTURE,
    /** The operation blocks before it returns its future. */
    SLOW_FUTURE
  }

  private static final int TIMEOUT_NANOS = 100_000;

  private static final Retry SHARED =
      Retry.builder(maxAttempts(2, always()))
          .attemptTimeout(Duration.ofNanos(TIMEOUT_NANOS))
          .build();

  private final Kind kind;
  private final ScheduledExecutorService rival;
  private final Cancellation cancellation = Cancellation.create();
  private final Retry retry = SHARED.toBuilder().listener(this).build().cancelledBy(cancellation);
  private final AtomicInteger finishes = new AtomicInteger();
  private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
  private volatile CompletableFuture<String> result = new CompletableFuture<>();
  private volatile boolean cancelled;
  private volatile boolean timedOut;
  private volatile @Nullable String violation;

  TimeoutRace(Kind kind, ScheduledExecutorService rival) {
    this.kind = kind;
    this.rival = rival;
  }

  /** Makes the call on this thread, and waits for its end. */
  void run() {
    if (random().nextBoolean()) {
      later(2 * TIMEOUT_NANOS, this::cancel);
    }
    try {
      switch (kind) {
        case BLOCKING ->
            result = CompletableFuture.completedFuture(retry.callWithAttempt(this::block));
        case NESTED ->
            result = CompletableFuture.completedFuture(retry.callWithAttempt(this::nest));
        case FUTURE, SLOW_FUTURE -> result = retry.callAsyncWithAttempt(this::start);
      }
    } catch (RuntimeException | InterruptedException thrown) {
      result = CompletableFuture.failedFuture(thrown);
    }
    requireNoInterrupt("the caller");
    try {
      CompletableFuture.allOf(result.exceptionally(failure -> "failed"), outcome).get(60, SECONDS);
    } catch (InterruptedException late) {
      violation = "the caller was interrupted after its attempt";
    } catch (ExecutionException | TimeoutException stuck) {
      violation = "the call never ended";
    }
  }

  private void cancel() {
    cancelled = true;
    if (random().nextBoolean()) {
      cancellation.cancel();
    } else if (kind == Kind.FUTURE || kind == Kind.SLOW_FUTURE) {
      result.cancel(true);
    }
  }

  private String nest(Attempt outer) throws InterruptedException {
    requireUnfinished();
    return SHARED.callWithAttempt(inner -> work(inner, outer));
  }

  private String block(Attempt attempt) throws InterruptedException {
    requireUnfinished();
    return work(attempt, attempt);
  }

  private String work(Attempt attempt, Attempt outer) throws InterruptedException {
    LockSupport.parkNanos(random().nextInt(2 * TIMEOUT_NANOS));
    if (Thread.currentThread().isInterrupted() && hasTime(attempt) && hasTime(outer)) {
      violation = "an attempt was interrupted before its timeout";
    }
    // Some attempts take the interrupt as the JDK's methods do, and some never look.
    if (random().nextBoolean() && Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (random().nextBoolean()) {
      throw Flaky.FAILURE;
    }
    return "done";
  }

  private static boolean hasTime(Attempt attempt) {
    return !attempt.timeLeft().orElseThrow().isZero();
  }

  private CompletableFuture<String> start(Attempt attempt) throws InterruptedException {
    requireUnfinished();
    var answer = new CompletableFuture<String>();
    later(
        2 * TIMEOUT_NANOS,
        () -> {
          if (random().nextBoolean()) {
            answer.complete("done");
          } else {
            answer.completeExceptionally(Flaky.FAILURE);
          }
        });
    if (kind == Kind.SLOW_FUTURE) {
      work(attempt, attempt);
    }
    return answer;
  }

  private void later(int mostNanos, Runnable move) {
    Runnable checked =
        () -> {
          move.run();
          requireNoInterrupt("the rival");
        };
    var unused = rival.schedule(checked, random().nextInt(mostNanos), NANOSECONDS);
  }

  private static ThreadLocalRandom random() {
    return ThreadLocalRandom.current();
  }

  private void requireUnfinished() {
    if (finishes.get() > 0) {
      violation = "the call went on after onFinish";
    }
  }

  private void requireNoInterrupt(String who) {
    if (Thread.interrupted()) {
      violation = who + " kept an interrupt";
    }
  }

  @Override
  public void onFailure(FailedAttempt failed) {
    timedOut = timedOut || failed.failure() instanceof AttemptTimeoutException;
    requireUnfinished();
    requireNoInterrupt("the thread of onFailure");
  }

  @Override
  public void onFinish(FinishedCall call) {
    requireNoInterrupt("the thread of onFinish");
    finishes.incrementAndGet();
    outcome.complete(call.outcome());
  }

  boolean timedOut() {
    return timedOut;
  }

  boolean endedWith(Outcome expected) {
    return outcome.isDone() && outcome.join() == expected;
  }

  /** The rule that the call broke, if any. */
  @Nullable String violation() {
    String broken = violation;
    if (broken == null && finishes.get() != 1) {
      broken = "onFinish ran " + finishes.get() + " times";
    } else if (endedWith(Outcome.CANCELLED) && !cancelled) {
      broken = "a call that nobody cancelled ended as CANCELLED";
    } else if (endedWith(Outcome.HARD_STOP)) {
      broken = "the outcome was HARD_STOP";
    } else if (broken == null
        && !result.isCancelled()
        && endedWith(Outcome.SUCCESS) == result.isCompletedExceptionally()) {
      broken = "the result disagrees with the outcome";
    }
    return broken == null ? null : kind + ": " + broken;
  }
}
