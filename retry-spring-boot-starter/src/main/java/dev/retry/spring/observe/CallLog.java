package dev.retry.spring.observe;

import dev.retry.FailedAttempt;
import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.RetryListener;
import dev.retry.spring.config.Logs;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** One method's lines. They name a failure by its class, as its message may quote an argument. */
final class CallLog implements RetryListener {

  private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final String who;
  private final LongSupplier nanoTime;
  private final AtomicLong quietUntil;
  private final AtomicLong heldBack = new AtomicLong();

  CallLog(String who, LongSupplier nanoTime) {
    this.who = who;
    this.nanoTime = nanoTime;
    this.quietUntil = new AtomicLong(nanoTime.getAsLong());
  }

  @Override
  public void onFailure(FailedAttempt failed) {
    if (failed.willRetry() && Logs.RETRY.isDebugEnabled()) {
      Logs.RETRY.debug(who + ": " + FailureNames.retryOf(failed));
    }
  }

  @Override
  public void onFinish(FinishedCall call) {
    boolean gaveUp =
        call.outcome() == Outcome.ATTEMPTS_EXHAUSTED
            || call.outcome() == Outcome.TIME_EXHAUSTED
            || call.outcome() == Outcome.BUDGET_EXHAUSTED;
    if (!gaveUp) {
      // So that the count of an outage that is over does not wait for the next one.
      if (heldBack.get() > 0 && takeTurn()) {
        flush();
      }
    } else if (takeTurn()) {
      Logs.RETRY.warn(
          "%s gave up after %d attempt%s (%s) on %s. Held back since the last warning: %d"
              .formatted(
                  who,
                  call.attempts(),
                  call.attempts() == 1 ? "" : "s",
                  call.outcome().name().toLowerCase(Locale.ROOT),
                  FailureNames.nameOf(call.failure()),
                  heldBack.getAndSet(0)));
    } else {
      heldBack.incrementAndGet();
    }
  }

  void flush() {
    long count = heldBack.getAndSet(0);
    if (count > 0) {
      Logs.RETRY.warn(who + " gave up on more calls. Held back since the last warning: " + count);
    }
  }

  private boolean takeTurn() {
    long now = nanoTime.getAsLong();
    long until = quietUntil.get();
    return now - until >= 0 && quietUntil.compareAndSet(until, now + QUIET_NANOS);
  }
}
