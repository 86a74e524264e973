package dev.retry;

/**
 * A call ended because its {@link CircuitBreaker} is open. The outcome is {@link
 * Outcome#BUDGET_EXHAUSTED}. If not even a first attempt was made, {@link #attempts()} is 0 and
 * there is no cause.
 */
public final class CircuitOpenException extends RetryLimitExceededException {

  private static final long serialVersionUID = 1L;

  CircuitOpenException(String message, int attempts, History history) {
    super(message, Outcome.BUDGET_EXHAUSTED, attempts, history);
  }
}
