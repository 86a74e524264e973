package dev.retry;

import org.jspecify.annotations.Nullable;

/**
 * A call ended because its {@link CircuitBreaker} is open. The outcome is {@link
 * Outcome#BUDGET_EXHAUSTED}. If not even a first attempt was made, {@link #attempts()} is 0 and
 * there is no cause.
 */
public final class CircuitOpenException extends RetryLimitExceededException {

  private static final long serialVersionUID = 1L;

  private final transient @Nullable CircuitBreaker breaker;

  CircuitOpenException(
      String message, int attempts, History history, @Nullable CircuitBreaker breaker) {
    super(message, Outcome.BUDGET_EXHAUSTED, attempts, history);
    this.breaker = breaker;
  }

  /** Whether that breaker kept a call from reaching the dependency at all. */
  boolean isRefusalBy(CircuitBreaker that) {
    return breaker == that && attempts() == 0;
  }
}
