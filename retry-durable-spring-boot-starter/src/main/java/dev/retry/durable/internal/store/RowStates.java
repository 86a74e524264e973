package dev.retry.durable.internal.store;

import dev.retry.durable.CallState;
import java.time.Instant;
import java.util.List;

/**
 * How the state of a call follows from the columns {@code picked} and {@code execution_time}. A row
 * that must not run is due on one of three dates that never come.
 */
public final class RowStates {

  /** The date of a call that waits behind others in its line. */
  public static final Instant BEHIND = Instant.parse("9997-01-01T00:00:00Z");

  /** The date of a finished call that is kept. */
  public static final Instant DONE = Instant.parse("9998-01-01T00:00:00Z");

  /** The date of a dead letter. The first release knows only this one. */
  public static final Instant DEAD = Instant.parse("9999-01-01T00:00:00Z");

  /**
   * Leaves out the rows that stand in for cancelled calls; see {@link OrderedLines#placeholderOf}.
   */
  public static final String IS_A_CALL =
      "task_instance not like '" + OrderedLines.PLACEHOLDER + "%'";

  private static final Instant LATEST = Instant.parse("9000-01-01T00:00:00Z");

  /** A part of a {@code where} clause, and the values of its parameters. */
  public record Condition(String sql, List<Object> values) {}

  private RowStates() {}

  public static CallState of(boolean picked, Instant executionTime) {
    if (picked) {
      return CallState.RUNNING;
    }
    return executionTime.equals(DEAD)
        ? CallState.DEAD
        : executionTime.equals(DONE) ? CallState.DONE : CallState.WAITING;
  }

  /** Selects the rows in one state. Only running rows have a heartbeat, which has an index. */
  public static Condition where(CallState state) {
    return switch (state) {
      case WAITING -> new Condition("picked = ? and execution_time < ?", List.of(false, DONE));
      case RUNNING ->
          new Condition(
              "last_heartbeat > ? and picked = ? and " + IS_A_CALL, List.of(Instant.EPOCH, true));
      case DEAD -> new Condition("execution_time = ?", List.of(DEAD));
      case DONE -> new Condition("execution_time = ?", List.of(DONE));
    };
  }

  /** The nearest time that every database can store and that is none of the three dates. */
  static Instant storable(Instant time) {
    return time.isAfter(LATEST) ? LATEST : time.isBefore(Instant.EPOCH) ? Instant.EPOCH : time;
  }
}
