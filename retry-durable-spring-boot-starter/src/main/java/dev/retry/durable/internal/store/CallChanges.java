package dev.retry.durable.internal.store;

import dev.retry.durable.CallState;
import dev.retry.durable.internal.store.CallChange.Result;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * The changes that the application makes to one call. Each works in the transaction of the given
 * template, at any isolation, and also without a transaction. None of them decides which call of a
 * line is next: {@link OrderedLines#advance} does that after the commit.
 */
public final class CallChanges {

  private final CallTable table;
  private final OrderedLines lines;

  public CallChanges(CallTable table) {
    this.table = table;
    this.lines = new OrderedLines(table);
  }

  /** Unless the call is unique, this reads nothing, as that would fail SERIALIZABLE callers. */
  public CallChange insert(JdbcTemplate jdbc, NewCall call) {
    CallRecord record = CallRecord.of(call);
    long version = call.unique() ? newFirstVersion() : 1;
    var columns =
        new Columns()
            .set("task_name", call.name())
            .set("task_instance", call.id())
            .set("task_data", record.write())
            .set("execution_time", RowStates.storable(call.due()))
            .set("picked", false)
            .set("version", version);
    if (call.needsUpgradedTable()) {
      columns.set("call_key", KeyColumn.ofNullable(call.key())).set("deadline", record.deadline());
    }
    String lineKey = lines.join(jdbc, call.line(), columns);
    String insert = columns.insertInto(table.name());
    Result result = Result.STORED;
    if (call.unique()) {
      result = insertUnlessPresent(jdbc, call, insert, columns.values(), version);
    } else {
      jdbc.update(insert, table.values(columns.values()));
    }
    return result == Result.STORED
        ? madeDue(result, call.name(), call.id(), record, lineKey, Stage.FIRST_ATTEMPT, call.due())
        : CallChange.none(result, call.name(), call.id());
  }

  /**
   * A unique id can come back after its row is gone. If its versions began at 1 again, an instance
   * that was frozen meanwhile would take the new row for its own.
   */
  private static long newFirstVersion() {
    return ThreadLocalRandom.current().nextLong(1L << 32, 1L << 62);
  }

  private Result insertUnlessPresent(
      JdbcTemplate jdbc, NewCall call, String insert, Object[] values, long version) {
    StoredRow present;
    if (table.database().isMySql()) {
      // A failed insert would take a shared lock, and two callers with one each can deadlock.
      // Drivers differ in the count that they return, so the version tells whose row it is.
      jdbc.update(insert + " on duplicate key update version = version", table.values(values));
      present = table.lockWithoutData(jdbc, call.name(), call.id());
      if (present != null && present.version() == version) {
        return Result.STORED;
      }
    } else if (tryInsert(jdbc, insert, values)) {
      return Result.STORED;
    } else {
      present = table.readWithoutData(jdbc, call.name(), call.id());
    }
    return present != null && present.state() == CallState.DEAD
        ? Result.EXISTS_AS_DEAD_LETTER
        : Result.EXISTS;
  }

  private boolean tryInsert(JdbcTemplate jdbc, String insert, Object[] values) {
    if (table.database().isPostgres()) {
      // There, a statement that fails dooms the caller's whole transaction.
      return jdbc.update(insert + " on conflict do nothing", table.values(values)) > 0;
    }
    try {
      return jdbc.update(insert, table.values(values)) > 0;
    } catch (DuplicateKeyException present) {
      return false;
    }
  }

  /**
   * Deletes a call.
   *
   * @param onlyIf the state that the call must have, or null for any
   */
  public CallChange cancel(JdbcTemplate jdbc, String name, String id, @Nullable CallState onlyIf) {
    while (true) {
      StoredRow row = OrderedLines.isPlaceholder(id) ? null : table.lockWithoutData(jdbc, name, id);
      if (row == null) {
        return CallChange.none(Result.NOT_FOUND, name, id);
      } else if (onlyIf != null && row.state() != onlyIf) {
        return CallChange.none(Result.WRONG_STATE, name, id);
      }
      boolean holdsUpLine = row.picked() && !row.isBehindOthers() && isInLine(jdbc, row);
      if (holdsUpLine ? lines.leavePlaceholder(jdbc, row) : table.delete(jdbc, row)) {
        return new CallChange(Result.CANCELLED, name, id, null, row.lineKey(), row.stage(), null);
      }
    }
  }

  /** Another instance may have upgraded the table, whose new columns this one does not read. */
  private boolean isInLine(JdbcTemplate jdbc, StoredRow row) {
    if (table.isUpgraded()) {
      return row.lineKey() != null;
    }
    StoredRow whole = table.lock(jdbc, row.name(), row.id());
    CallRecord record = whole == null ? null : CallRecord.read(whole.data());
    return record != null && record.line() != null;
  }

  /**
   * Makes a waiting call due, or redrives a dead letter, which then joins the end of its line.
   *
   * @param onlyIf the state that the call must have, or null for any
   * @param oneOfMany whether to skip a call whose delay has not passed, and a letter that died of a
   *     commit
   */
  public CallChange runNow(
      JdbcTemplate jdbc, String name, String id, @Nullable CallState onlyIf, boolean oneOfMany) {
    while (true) {
      StoredRow row = OrderedLines.isPlaceholder(id) ? null : table.lock(jdbc, name, id);
      if (row == null) {
        return CallChange.none(Result.NOT_FOUND, name, id);
      }
      CallState state = row.state();
      CallRecord record = CallRecord.read(row.data());
      Instant now = Instant.now();
      if ((onlyIf != null && state != onlyIf) || row.picked() || state == CallState.DONE) {
        return CallChange.none(Result.WRONG_STATE, name, id);
      } else if (record == null) {
        return CallChange.none(Result.LATER_FORMAT, name, id);
      } else if (row.isBehindOthers()) {
        return CallChange.none(Result.BEHIND_IN_LINE, name, id);
      } else if (oneOfMany && (record.diedOfCommit() || record.isDelayedAt(now))) {
        return CallChange.none(Result.SKIPPED, name, id);
      }
      CallChange change =
          state == CallState.DEAD ? redrive(jdbc, row, record, now) : hurry(jdbc, row, record, now);
      if (change != null) {
        return change;
      }
    }
  }

  private @Nullable CallChange redrive(
      JdbcTemplate jdbc, StoredRow row, CallRecord record, Instant now) {
    var columns = CallTable.waiting(record.redriven().write(), now, Stage.FIRST_ATTEMPT);
    String lineKey = lines.join(jdbc, record.line(), columns);
    return table.update(jdbc, row, columns)
        ? madeDue(Result.MADE_DUE, row.name(), row.id(), record, lineKey, Stage.FIRST_ATTEMPT, now)
        : null;
  }

  /** A call that is due already keeps its time, and with it its turn. */
  private @Nullable CallChange hurry(
      JdbcTemplate jdbc, StoredRow row, CallRecord record, Instant now) {
    byte[] data = record.isDelayedAt(now) ? record.withoutDelay().write() : row.data();
    return !row.due().isAfter(now)
            || table.update(jdbc, row, CallTable.waiting(data, now, row.stage()))
        ? madeDue(Result.MADE_DUE, row.name(), row.id(), record, null, row.stage(), now)
        : null;
  }

  private static CallChange madeDue(
      Result result,
      String name,
      String id,
      CallRecord record,
      @Nullable String lineKey,
      Stage stage,
      Instant due) {
    return new CallChange(
        result, name, id, record.key(), lineKey, stage, lineKey == null ? due : null);
  }
}
