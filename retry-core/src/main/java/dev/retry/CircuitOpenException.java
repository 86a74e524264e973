package dev.retry;

import dev.retry.internal.call.FailureHistory;
import dev.retry.internal.limit.Circuit;
import org.jspecify.annotations.Nullable;

/**
 * A call ended because its {@link CircuitBreaker} is open. The outcome is {@link
 * Outcome#BUDGET_EXHAUSTED}. If not even a first attempt was made, {@link #attempts()} is 0 and
 * there is no cause.
 */
public final class CircuitOpenException extends RetryLimitExceededException {

  private static final long serialVersionUID = 1L;

  private final transient @Nullable Circuit circuit;

  CircuitOpenException(
      String message, int attempts, FailureHistory history, @Nullable Circuit circuit) {
    super(message, Outcome.BUDGET_EXHAUSTED, attempts, history);
    this.circuit = circuit;
  }

  /** Whether that circuit kept a call from reaching the dependency at all. */
  boolean isRefusalBy(Circuit that) {
    return circuit == that && attempts() == 0;
  }
}
