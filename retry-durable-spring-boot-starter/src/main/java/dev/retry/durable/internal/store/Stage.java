package dev.retry.durable.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * Which attempt a row waits for. It is kept in the column {@code consecutive_failures}, which every
 * version of the table has, so that a claim can pass over retries while only they are held.
 *
 * <p>The first release leaves that column alone. So the stage only decides when a row is claimed,
 * and the row's JSON decides what then happens.
 */
public enum Stage {
  FIRST_ATTEMPT(null),
  RETRY(1),
  /** A retry that was held. The time since it fell due does not count towards its time limit. */
  HELD_RETRY(2);

  private final @Nullable Integer column;

  Stage(@Nullable Integer column) {
    this.column = column;
  }

  /** Takes the column's value, with 0 for null. */
  public static Stage of(int column) {
    return column == 0 ? FIRST_ATTEMPT : column == 1 ? RETRY : HELD_RETRY;
  }

  @Nullable Integer column() {
    return column;
  }
}
