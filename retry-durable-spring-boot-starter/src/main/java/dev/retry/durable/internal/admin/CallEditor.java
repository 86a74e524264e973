package dev.retry.durable.internal.admin;

import dev.retry.durable.CallState;
import dev.retry.durable.internal.admin.CallFinder.Positioned;
import dev.retry.durable.internal.admin.CallFinder.RowKey;
import dev.retry.durable.internal.enqueue.CallerWrites;
import dev.retry.durable.internal.store.CallChange;
import dev.retry.durable.internal.store.CallChanges;
import dev.retry.durable.internal.store.Database;
import dev.retry.durable.internal.store.RowStates;
import dev.retry.durable.internal.store.RowStates.Condition;
import dev.retry.spring.config.Logs;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.jdbc.core.JdbcTemplate;

/** Runs and cancels stored calls: one in the caller's transaction, or many in batches. */
public final class CallEditor {

  /** So many rows are changed in one transaction. */
  private static final int BATCH = 100;

  /**
   * No index has the order of lines, so each query for it sorts all letters and should bring many.
   */
  private static final int IN_LINE_ORDER = 2000;

  /** The caller's own transaction may hold a row's lock, and a batch would wait for it for ever. */
  private static final int LOCK_WAIT_SECONDS = 10;

  private interface Edit extends BiFunction<JdbcTemplate, RowKey, CallChange> {}

  private final Database database;
  private final CallFinder finder;
  private final CallChanges changes;
  private final CallerWrites writes;

  public CallEditor(
      Database database, CallFinder finder, CallChanges changes, CallerWrites writes) {
    this.database = database;
    this.finder = finder;
    this.changes = changes;
    this.writes = writes;
  }

  /**
   * Makes one call due.
   *
   * @param what the method that the application called, for messages
   * @param onlyIf the state that the call must have, or null for any
   */
  boolean runNow(String what, String id, @Nullable CallState onlyIf) {
    CallChange change =
        editOne(what, id, (jdbc, row) -> changes.runNow(jdbc, row.name(), row.id(), onlyIf, false));
    if (change.result() == CallChange.Result.LATER_FORMAT) {
      throw new IllegalStateException(
          "The durable call "
              + id
              + " was written by a later version of this library. Redrive it on an instance that has that version.");
    }
    return change.wrote();
  }

  /** Deletes one call. The parameters are those of {@link #runNow}. */
  boolean cancel(String what, String id, @Nullable CallState onlyIf) {
    return editOne(what, id, (jdbc, row) -> changes.cancel(jdbc, row.name(), row.id(), onlyIf))
        .wrote();
  }

  private CallChange editOne(String what, String id, Edit edit) {
    return writes.commit(
        what,
        jdbc ->
            finder
                .locate(jdbc, id)
                .map(row -> edit.apply(jdbc, row))
                .orElseGet(() -> CallChange.none(CallChange.Result.NOT_FOUND, "", id)));
  }

  long runAll(CallCriteria criteria) {
    var bulk =
        new Bulk(
            "DurableCalls.runNow",
            criteria,
            (jdbc, row) -> changes.runNow(jdbc, row.name(), row.id(), criteria.state(), true));
    return bulk.logged(
        "made due",
        () -> {
          if (criteria.state() == CallState.DEAD && finder.tableIsUpgraded()) {
            bulk.inOrderOfIds(CallFinder.condition("line_position is null"));
            bulk.inOrderOfLines();
          } else {
            bulk.inOrderOfIds(CallFinder.ANY_ROW);
          }
        });
  }

  long cancelAll(CallCriteria criteria) {
    var bulk =
        new Bulk(
            "DurableCalls.cancel",
            criteria,
            (jdbc, row) -> changes.cancel(jdbc, row.name(), row.id(), criteria.state()));
    return bulk.logged(
        "cancelled",
        () -> {
          // Cancelling the first call of a line lets the next one start, so the first ones go last.
          if (criteria.state() == CallState.WAITING) {
            bulk.inOrderOfIds(CallFinder.condition("execution_time = ?", RowStates.BEHIND));
          }
          bulk.inOrderOfIds(CallFinder.ANY_ROW);
        });
  }

  /** One change of all calls that match. It holds one batch in memory, however many there are. */
  private final class Bulk {
    private final String what;
    private final CallCriteria criteria;
    private final Edit edit;
    private long changed;
    private long skipped;

    Bulk(String what, CallCriteria criteria, Edit edit) {
      this.what = what;
      this.criteria = criteria;
      this.edit = edit;
    }

    /** Logs also after a failure, because the batches before it have committed. */
    long logged(String verb, Runnable work) {
      boolean complete = false;
      try {
        work.run();
        complete = true;
        return changed;
      } finally {
        Logs.RETRY.info(
            "%s has %s %s stored call%s with %s%s.%s"
                .formatted(
                    what,
                    verb,
                    changed,
                    changed == 1 ? "" : "s",
                    criteria.describe(),
                    complete ? "" : ", and has then failed",
                    skipped == 0
                        ? ""
                        : " It has skipped "
                            + skipped
                            + " that have a delay, died of a commit or have a later format. Run such a call by its id."));
      }
    }

    void inOrderOfIds(Condition more) {
      List<RowKey> batch = List.of();
      do {
        String after = batch.isEmpty() ? "" : batch.get(BATCH - 1).id();
        batch = database.alone(jdbc -> finder.page(jdbc, criteria, more, after, BATCH));
        apply(batch);
      } while (batch.size() == BATCH);
    }

    /** A letter that dies again meanwhile has a position above the last, and is not met twice. */
    void inOrderOfLines() {
      long last = database.alone(jdbc -> finder.lastPosition(jdbc, criteria));
      for (long done = 0; done < last; ) {
        long after = done;
        List<Positioned> letters =
            database.alone(jdbc -> finder.inLineOrder(jdbc, criteria, after, last, IN_LINE_ORDER));
        for (int from = 0; from < letters.size(); from += BATCH) {
          apply(letters.stream().skip(from).limit(BATCH).map(Positioned::row).toList());
        }
        done = letters.isEmpty() ? last : letters.get(letters.size() - 1).position();
      }
    }

    private void apply(List<RowKey> batch) {
      try {
        commit(batch);
      } catch (ConcurrencyFailureException deadlock) {
        // The batch was rolled back. A transaction that locks one row cannot be in a deadlock.
        batch.forEach(row -> commit(List.of(row)));
      }
    }

    private void commit(List<RowKey> rows) {
      if (rows.isEmpty()) {
        return;
      }
      List<CallChange> made =
          writes.commitApart(
              what,
              jdbc -> {
                // H2 would keep the timeout for the connection's next user, and has a limit
                // already.
                jdbc.setQueryTimeout(database.isH2() ? -1 : LOCK_WAIT_SECONDS);
                return rows.stream().map(row -> edit.apply(jdbc, row)).toList();
              });
      for (CallChange change : made) {
        if (change.wrote()) {
          changed++;
        } else if (change.result() == CallChange.Result.SKIPPED
            || change.result() == CallChange.Result.LATER_FORMAT) {
          skipped++;
        }
      }
    }
  }
}
