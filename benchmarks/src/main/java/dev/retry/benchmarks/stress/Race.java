package dev.retry.benchmarks.stress;

import static dev.retry.Strategy.constant;

import dev.retry.Cancellation;
import dev.retry.FailedAttempt;
import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.Retry;
import dev.retry.RetryListener;
import dev.retry.benchmarks.contest.Flaky;
import dev.retry.internal.Engine;
import dev.retry.internal.time.Shutdown;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One asynchronous call, what other threads can do to it, and the rules that it must keep. */
final class Race implements RetryListener {

  enum Move {
    FAIL,
    SUCCEED,
    FIRE_TIMER,
    CANCEL_FUTURE,
    FIRE_CANCELLATION,
    BEGIN_SHUTDOWN,
    END_SHUTDOWN
  }

  private final Cancellation cancellation = Cancellation.create();
  private final Shutdown shutdown = new Shutdown();
  private final ManualTimer timer = new ManualTimer();
  private final AtomicInteger finishes = new AtomicInteger();
  private final CompletableFuture<String> result;
  private volatile CompletableFuture<String> running = new CompletableFuture<>();
  private volatile boolean cancelled;
  private volatile boolean failedAfterCancelling;
  private volatile @Nullable Outcome outcome;
  private volatile @Nullable String violation;

  /** Starts the call, on the library's own timer and threads or on those of the racers. */
  Race(Duration wait, boolean realTimer) {
    Retry.Builder builder = Retry.builder(constant(wait)).listener(this);
    if (!realTimer) {
      builder.clock(timer).executor(Runnable::run);
    }
    result =
        Engine.of(builder.build())
            .with(policy -> policy.shutdown = shutdown)
            .cancelledBy(cancellation)
            .callAsync(this::attempt);
  }

  private CompletableFuture<String> attempt() {
    if (finishes.get() > 0) {
      violation = "an attempt started after onFinish";
    }
    // An attempt may have been let through just before the cancellation, but it must be the last.
    if (failedAfterCancelling) {
      violation = "an attempt started after the cancellation was seen";
    }
    var next = new CompletableFuture<String>();
    running = next;
    return next;
  }

  void make(Move move) {
    switch (move) {
      case FAIL -> fail();
      case SUCCEED -> running.complete("done");
      case FIRE_TIMER -> timer.fire();
      case CANCEL_FUTURE -> cancelBy(() -> result.cancel(false));
      case FIRE_CANCELLATION -> cancelBy(cancellation::cancel);
      case BEGIN_SHUTDOWN -> shutdown.begin(Duration.ZERO);
      case END_SHUTDOWN -> cancelBy(shutdown::end);
    }
  }

  private void fail() {
    running.completeExceptionally(Flaky.FAILURE);
  }

  private void cancelBy(Runnable signal) {
    signal.run();
    cancelled = true;
  }

  /** Moves the call on. A cancelled one gets no timer, which would hide a lost wake-up. */
  boolean tryToEnd() {
    if (cancelled) {
      fail();
    } else {
      timer.fire();
      running.complete("done");
    }
    return result.isDone() && finishes.get() > 0;
  }

  @Override
  public void onFailure(FailedAttempt failed) {
    failedAfterCancelling = cancelled;
    if (finishes.get() > 0) {
      violation = "onFailure came after onFinish";
    }
  }

  @Override
  public void onFinish(FinishedCall call) {
    outcome = call.outcome();
    finishes.incrementAndGet();
  }

  boolean succeeded() {
    return outcome == Outcome.SUCCESS;
  }

  /** The rule that the call broke, if any. */
  @Nullable String violation() {
    if (!result.isDone()) {
      return "the call never ended";
    }
    if (finishes.get() != 1) {
      return "onFinish ran " + finishes.get() + " times";
    }
    if (!succeeded() && outcome != Outcome.CANCELLED) {
      return "the outcome was " + outcome;
    }
    if (!result.isCancelled() && succeeded() == result.isCompletedExceptionally()) {
      return "the future disagrees with the outcome " + outcome;
    }
    return violation;
  }
}
