package dev.retry.durable.internal.store;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What one of the {@link CallChanges} did. The workers are given it after the commit, so that they
 * need not wait for their next poll.
 *
 * @param lineKey the column of a line whose first call may have changed
 * @param due when the call is now due, or null if it is not due at any time
 */
public record CallChange(
    Result result,
    String name,
    String id,
    @Nullable String key,
    @Nullable String lineKey,
    Stage stage,
    @Nullable Instant due) {

  public enum Result {
    STORED,
    /** A waiting call was made due, or a dead letter was redriven. */
    MADE_DUE,
    CANCELLED,
    /** Nothing was stored, because a call with this id exists. */
    EXISTS,
    EXISTS_AS_DEAD_LETTER,
    NOT_FOUND,
    /** The call is running or done, or no longer in the state that was asked for. */
    WRONG_STATE,
    BEHIND_IN_LINE,
    /** A later version of this library wrote the row. */
    LATER_FORMAT,
    /** A change of many calls leaves out one with a delay, and one that died of a commit. */
    SKIPPED
  }

  /** A change that was not made. */
  public static CallChange none(Result why, String name, String id) {
    return new CallChange(why, name, id, null, null, Stage.FIRST_ATTEMPT, null);
  }

  /** Whether the table was changed. */
  public boolean wrote() {
    return result == Result.STORED || result == Result.MADE_DUE || result == Result.CANCELLED;
  }
}
