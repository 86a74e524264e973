package dev.retry.internal.call;

import dev.retry.Outcome;
import dev.retry.internal.limit.Hold;
import dev.retry.internal.policy.Decider;
import org.jspecify.annotations.Nullable;

/**
 * Why a call ended without a value.
 *
 * @param reason a clause for the message, such as "no attempts left"; it may be empty
 * @param thrown what the caller gets. At a limit it is null until that exception has been made
 * @param answerable whether a fallback may answer
 * @param refusedByCircuit whether an open circuit ended the call
 */
record Ending(
    Outcome outcome,
    String reason,
    @Nullable Throwable thrown,
    boolean answerable,
    boolean refusedByCircuit) {

  static final Ending NO_ATTEMPTS = limit(Outcome.ATTEMPTS_EXHAUSTED, Decider.NO_ATTEMPTS);
  static final Ending NO_TIME = limit(Outcome.TIME_EXHAUSTED, Decider.NO_TIME);

  static Ending limit(Outcome outcome, String reason) {
    return new Ending(outcome, reason, null, true, false);
  }

  /** The admission has refused an attempt, or the attempt could not start in time. */
  static Ending refused(Hold.Reason reason) {
    return switch (reason) {
      case CIRCUIT_OPEN, FORCED_OPEN ->
          new Ending(Outcome.BUDGET_EXHAUSTED, "the circuit is open", null, true, true);
      case NO_BUDGET, NO_TURN -> limit(Outcome.BUDGET_EXHAUSTED, "retry budget used up");
      case NO_PLACE ->
          limit(Outcome.TIME_EXHAUSTED, "no time left to wait for a place under max-concurrent");
      case PAUSED ->
          limit(
              Outcome.TIME_EXHAUSTED,
              "no time left to wait for the pause that the server asked for");
      case RETRIES_OFF, SHUTDOWN -> NO_ATTEMPTS;
    };
  }

  /** The caller gets the operation's own failure. */
  static Ending by(Outcome outcome, String reason, Throwable failure) {
    return new Ending(outcome, reason, failure, outcome == Outcome.HARD_STOP, false);
  }

  /** The caller gets an exception of ours, and no fallback answers it. */
  static Ending error(Outcome outcome, String reason, Throwable thrown) {
    return new Ending(outcome, reason, thrown, false, false);
  }

  Ending with(Throwable exception) {
    return new Ending(outcome, reason, exception, answerable, refusedByCircuit);
  }

  boolean isLimit() {
    return outcome != Outcome.HARD_STOP && outcome != Outcome.CANCELLED;
  }
}
