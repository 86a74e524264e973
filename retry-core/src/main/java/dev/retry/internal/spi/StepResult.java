package dev.retry.internal.spi;

import dev.retry.Outcome;
import dev.retry.internal.limit.Hold;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What became of a stored call in one step. */
public sealed interface StepResult {

  /**
   * Tells the listeners that the call has ended, if it has. Call this once the end is written down,
   * so that a call whose end is lost, and that runs again, is not reported twice.
   */
  default void report() {}

  /**
   * The call has succeeded, or its fallback has returned.
   *
   * @param outcome a success, or the end that the fallback has answered
   * @param failure that of this step's attempt, or null if the step made none or it succeeded
   */
  record Done(AttemptCounts tally, Outcome outcome, @Nullable Throwable failure, Runnable reporter)
      implements StepResult {
    @Override
    public void report() {
      reporter.run();
    }
  }

  /** The attempt has failed, and the next one is due after the delay. */
  record Again(AttemptCounts tally, Duration delay, Throwable failure) implements StepResult {}

  /** No attempt was counted, and the call has to wait until the hold is over. */
  record Held(Hold hold) implements StepResult {}

  /**
   * The call has ended at a limit or a hard stop, and no fallback has answered.
   *
   * @param reason why it ended, as a clause such as "no attempts left"
   * @param committed whether the rules on commits ended it, so that a redrive could write twice
   * @param failure that of this step's attempt, or null if the step made none
   * @param fallbackFailure what the fallback threw, or null if none ran
   */
  record Dead(
      AttemptCounts tally,
      Outcome outcome,
      String reason,
      boolean committed,
      @Nullable Throwable failure,
      @Nullable Throwable fallbackFailure,
      Runnable reporter)
      implements StepResult {
    @Override
    public void report() {
      reporter.run();
    }
  }
}
