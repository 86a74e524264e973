package dev.retry;

/** How a call ended. */
public enum Outcome {
  /** The operation returned a value, and the caller gets it. */
  SUCCESS,
  /** The failure is not one to retry, and the caller gets it untouched. */
  HARD_STOP,
  /** The strategy said stop. */
  ATTEMPTS_EXHAUSTED,
  /** The next attempt would start too late, or the server asked for too long a wait. */
  TIME_EXHAUSTED,
  /** The {@link RetryBudget} had no token left, or the {@link CircuitBreaker} is open. */
  BUDGET_EXHAUSTED,
  /** The thread was interrupted, or the call was cancelled. */
  CANCELLED
}
