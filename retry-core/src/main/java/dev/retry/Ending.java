package dev.retry;

import org.jspecify.annotations.Nullable;

/**
 * Why a call ended without a value.
 *
 * @param thrown what its caller gets; null at a limit, until that exception is made
 * @param answerable whether a fallback may answer
 */
record Ending(Outcome outcome, String reason, @Nullable Throwable thrown, boolean answerable) {

  static final Ending NO_ATTEMPTS = limit(Outcome.ATTEMPTS_EXHAUSTED, Decider.NO_ATTEMPTS);
  static final Ending NO_TIME = limit(Outcome.TIME_EXHAUSTED, Decider.NO_TIME);
  static final Ending NO_BUDGET = limit(Outcome.BUDGET_EXHAUSTED, "retry budget used up");
  static final Ending CIRCUIT_OPEN = limit(Outcome.BUDGET_EXHAUSTED, "the circuit is open");

  static Ending limit(Outcome outcome, String reason) {
    return new Ending(outcome, reason, null, true);
  }

  /** The caller gets the operation's own failure. */
  static Ending by(Outcome outcome, Throwable failure) {
    return new Ending(outcome, "", failure, outcome == Outcome.HARD_STOP);
  }

  /** The caller gets an exception of ours. */
  static Ending error(Outcome outcome, Throwable thrown) {
    return new Ending(outcome, "", thrown, false);
  }

  boolean isLimit() {
    return outcome != Outcome.HARD_STOP && outcome != Outcome.CANCELLED;
  }
}
