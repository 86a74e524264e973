package dev.retry.durable.internal.admin;

import dev.retry.Outcome;
import dev.retry.durable.CallState;
import dev.retry.durable.DeadLetter;
import dev.retry.durable.DeadLetters;
import dev.retry.durable.internal.enqueue.CallerWrites;
import dev.retry.durable.internal.store.CallChanges;
import dev.retry.durable.internal.store.CallRecord;
import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.RowStates;
import dev.retry.durable.internal.store.StoredRow;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/** The dead letters of the table. */
public final class StoredDeadLetters implements DeadLetters {

  private final CallTable table;
  private final CallerWrites writes;

  public StoredDeadLetters(CallTable table, CallerWrites writes) {
    this.table = table;
    this.writes = writes;
  }

  @Override
  public List<DeadLetter> list(int limit) {
    return list("", limit);
  }

  @Override
  public List<DeadLetter> list(String afterId, int limit) {
    if (limit < 1) {
      throw new IllegalArgumentException("limit must be at least 1, but is " + limit);
    }
    return dead(
            writes.reader(), "> ? order by task_instance" + table.limit(limit), required(afterId))
        .stream()
        .map(StoredDeadLetters::letter)
        .toList();
  }

  @Override
  public boolean redrive(String id) {
    return change("DeadLetters.redrive", id, (jdbc, stored) -> redrive(jdbc, stored));
  }

  @Override
  public boolean discard(String id) {
    return change("DeadLetters.discard", id, table::delete);
  }

  /** The version makes sure that the row is still parked. */
  private boolean change(String what, String id, BiPredicate<JdbcTemplate, StoredRow> change) {
    return writes.commit(
        what,
        jdbc ->
            dead(jdbc, "= ?", required(id)).stream()
                .findAny()
                .filter(stored -> change.test(jdbc, stored))
                .isPresent());
  }

  /** PostgreSQL refuses a NUL in a text, and no id has one. */
  private static String required(@Nullable String id) {
    if (id == null) {
      throw new IllegalArgumentException("The id of a dead letter must not be null");
    }
    return id.replace('\0', ' ');
  }

  private List<StoredRow> dead(JdbcTemplate jdbc, String condition, String id) {
    return jdbc.query(
        "select "
            + table.columns()
            + " from "
            + table.name()
            + " where execution_time = ? and task_instance "
            + condition,
        table.values(RowStates.DEAD, id),
        table::row);
  }

  private boolean redrive(JdbcTemplate jdbc, StoredRow stored) {
    CallRecord row = CallRecord.read(stored.data());
    if (row == null) {
      throw new IllegalStateException(
          "The dead letter "
              + stored.id()
              + " was written by a later version of this library. Redrive it on an instance that has it.");
    }
    return new CallChanges(table)
        .runNow(jdbc, stored.name(), stored.id(), CallState.DEAD, false)
        .wrote();
  }

  private static DeadLetter letter(StoredRow stored) {
    CallRecord row =
        Objects.requireNonNullElseGet(
            CallRecord.read(stored.data()), () -> CallRecord.unreadable(stored.data()));
    return new Letter(
        stored.id(),
        stored.name(),
        row.arguments(),
        row.counts().attempts(),
        Objects.requireNonNullElse(row.outcome(), Outcome.HARD_STOP),
        row.created(),
        row.lastFailure());
  }

  record Letter(
      String id,
      String name,
      String arguments,
      int attempts,
      Outcome outcome,
      Instant created,
      @Nullable String lastFailure)
      implements DeadLetter {

    /** Without the arguments, which do not belong in a log. */
    @Override
    public String toString() {
      return "DeadLetter[" + id + ", " + name + ", " + outcome + "]";
    }
  }
}
