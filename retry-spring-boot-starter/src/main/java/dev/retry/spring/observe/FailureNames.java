package dev.retry.spring.observe;

import dev.retry.FailedAttempt;
import dev.retry.internal.policy.Causes;
import dev.retry.internal.time.Durations;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Describes a failure by its classes alone, because a message may quote the caller's data. */
public final class FailureNames {

  private FailureNames() {}

  /** Returns a text such as "attempt 1 failed on java.io.IOException, retrying in 100ms". */
  public static String retryOf(FailedAttempt failed) {
    return "attempt "
        + failed.attempt()
        + " failed on "
        + nameOf(failed.failure())
        + ", retrying in "
        + Durations.text(failed.nextDelay().truncatedTo(ChronoUnit.MILLIS));
  }

  static String nameOf(@Nullable Throwable failure) {
    if (failure == null) {
      return "a rejected result";
    }
    // The root cause is named too, because a wrapper's class seldom says what went wrong.
    Throwable root = Causes.first(failure.getCause(), link -> link.getCause() == null);
    return failure.getClass().getName()
        + (root == null ? "" : " caused by " + root.getClass().getName());
  }
}
