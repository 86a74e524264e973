package dev.retry;

import dev.retry.internal.call.FailureHistory;
import org.jspecify.annotations.Nullable;

/**
 * A call ran out of attempts, time or budget. The cause is the last failure, and the first 8 of the
 * earlier ones are suppressed exceptions. After a rejected value there is no cause.
 */
public class RetryLimitExceededException extends RuntimeException {

  private static final long serialVersionUID = 1L;

  private final Outcome outcome;
  private final int attempts;
  private final boolean withoutResult;
  private final transient @Nullable Object lastResult;

  RetryLimitExceededException(
      String message, Outcome outcome, int attempts, FailureHistory history) {
    super(message, history.lastFailure());
    this.outcome = outcome;
    this.attempts = attempts;
    this.withoutResult = !history.endsInRejection();
    this.lastResult = history.lastResult();
  }

  /** Which limit was reached. */
  public Outcome outcome() {
    return outcome;
  }

  /** How often the operation was called. */
  public int attempts() {
    return attempts;
  }

  /** The last attempt's rejected value, for the caller to close; null if that attempt threw. */
  public @Nullable Object lastResult() {
    return lastResult;
  }

  // Put together late: most callers never ask, and the failure's own message may be costly.
  @Override
  public String getMessage() {
    Throwable cause = getCause();
    if (cause != null) {
      return super.getMessage() + ". Last failure: " + describe(cause);
    }
    return super.getMessage() + (withoutResult ? "" : ". The last result was rejected");
  }

  // A future whose failure cannot be printed never completes the stages that depend on it.
  private static String describe(Throwable cause) {
    try {
      return cause.toString();
    } catch (RuntimeException unprintable) {
      return cause.getClass().getName();
    }
  }
}
