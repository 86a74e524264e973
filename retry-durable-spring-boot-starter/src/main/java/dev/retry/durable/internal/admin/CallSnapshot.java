package dev.retry.durable.internal.admin;

import dev.retry.Outcome;
import dev.retry.durable.CallState;
import dev.retry.durable.DurableCall;
import dev.retry.durable.internal.store.CallRecord;
import dev.retry.durable.internal.store.StoredRow;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A stored call as it was read.
 *
 * @param lastFailure the name of the class of what was last thrown
 * @param argumentSource gives the arguments, which a page may have left in the table
 */
record CallSnapshot(
    String id,
    String name,
    @Nullable String key,
    CallState state,
    Instant created,
    @Nullable Instant nextAttempt,
    int attempts,
    @Nullable Outcome outcome,
    @Nullable String reason,
    @Nullable String lastFailure,
    @Nullable String stackTrace,
    List<DurableCall.Attempt> history,
    Supplier<String> argumentSource)
    implements DurableCall {

  /**
   * Describes a row.
   *
   * @param hold why this instance would not run the call now, or null
   */
  static CallSnapshot of(
      StoredRow row, CallRecord record, @Nullable String hold, Supplier<String> arguments) {
    CallState state = row.state();
    boolean hasTime = state == CallState.WAITING && !row.isBehindOthers();
    // A row that was made dead or done by hand has no outcome.
    Outcome outcome =
        switch (state) {
          case DEAD -> Objects.requireNonNullElse(record.outcome(), Outcome.HARD_STOP);
          case DONE -> Objects.requireNonNullElse(record.outcome(), Outcome.SUCCESS);
          case WAITING, RUNNING -> null;
        };
    String reason =
        state == CallState.DEAD
            ? record.reason()
            : row.isBehindOthers() ? "it waits for an earlier call of its line" : hold;
    return new CallSnapshot(
        row.id(),
        row.name(),
        record.key(),
        state,
        record.created(),
        hasTime ? row.due() : null,
        record.counts().attempts(),
        outcome,
        reason,
        record.lastFailure(),
        record.stackTrace(),
        List.copyOf(record.history()),
        arguments);
  }

  @Override
  public String arguments() {
    return argumentSource.get();
  }

  /** Two snapshots are equal if they show the same call at the same point of its life. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CallSnapshot call
        && id.equals(call.id)
        && created.equals(call.created)
        && state == call.state
        && attempts == call.attempts
        && Objects.equals(nextAttempt, call.nextAttempt)
        && history.equals(call.history);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }

  /** Leaves out the arguments, which do not belong in a log. */
  @Override
  public String toString() {
    return "DurableCall[" + id + ", " + name + ", " + state + "]";
  }
}
