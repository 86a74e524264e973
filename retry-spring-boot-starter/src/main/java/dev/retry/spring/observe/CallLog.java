package dev.retry.spring.observe;

import dev.retry.FailedAttempt;
import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.RetryListener;
import dev.retry.internal.ApiAccess;
import dev.retry.internal.limit.SafeKeys;
import dev.retry.spring.config.Logs;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes the log's lines about the calls of one method, and warns at most once a minute however
 * many keys the method has. A failure is named by its class, because its message may quote an
 * argument.
 */
final class CallLog implements RetryListener {

  private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** Matches the reasons that an outcome does not tell: the circuit, a place and a pause. */
  private static final Pattern KEPT_FROM_STARTING = Pattern.compile("circuit|to wait for");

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
      Logs.RETRY.debug(who(failed.key()) + ": " + FailureNames.retryOf(failed));
    }
  }

  @Override
  public void onFinish(FinishedCall call) {
    boolean gaveUp =
        call.outcome() == Outcome.ATTEMPTS_EXHAUSTED
            || call.outcome() == Outcome.TIME_EXHAUSTED
            || call.outcome() == Outcome.BUDGET_EXHAUSTED;
    if (!gaveUp) {
      // The count of an outage that is over must not wait for the next outage.
      if (heldBack.get() > 0 && takeTurn()) {
        flush();
      }
    } else if (takeTurn()) {
      Logs.RETRY.warn(
          "%s gave up after %s attempt%s (%s)%s. Held back since the last warning: %s"
              .formatted(
                  who(call.key()),
                  call.attempts(),
                  call.attempts() == 1 ? "" : "s",
                  call.outcome().name().toLowerCase(Locale.ROOT),
                  causeOf(call),
                  heldBack.getAndSet(0)));
    } else {
      heldBack.incrementAndGet();
    }
  }

  private String who(@Nullable String key) {
    return key == null ? who : who + " for the key \"" + SafeKeys.shown(key) + "\"";
  }

  /**
   * Names the last failure if there was an attempt, and what kept the next attempt from starting.
   */
  private static String causeOf(FinishedCall call) {
    String reason = ApiAccess.get().reasonOf(call);
    if (call.attempts() == 0) {
      return ": " + reason;
    }
    return " on "
        + FailureNames.nameOf(call.failure())
        + (KEPT_FROM_STARTING.matcher(reason).find() ? ": " + reason : "");
  }

  /** Logs how many warnings have been held back, if any have. */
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
