package dev.retry.durable.internal.run;

import dev.retry.durable.internal.store.CallRecord;
import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.DueRows;
import dev.retry.durable.internal.store.DueRows.Silent;
import dev.retry.durable.internal.store.OrderedLines;
import dev.retry.durable.internal.store.Stage;
import dev.retry.durable.internal.store.StoredRow;
import dev.retry.spring.config.Logs;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/** Frees the rows of attempts that have stopped sending heartbeats. */
final class Recovery {

  private final CallTable table;
  private final DueRows rows;
  private final Heartbeats heartbeats;
  private final Housekeeping housekeeping;

  Recovery(CallTable table, DueRows rows, Heartbeats heartbeats, Housekeeping housekeeping) {
    this.table = table;
    this.rows = rows;
    this.heartbeats = heartbeats;
    this.housekeeping = housekeeping;
  }

  /** An attempt that runs in this instance is alive, even if its heartbeats did not get through. */
  List<Silent> find(Collection<String> names, Instant silentSince) {
    return rows.silentSince(silentSince).stream()
        .filter(silent -> names.contains(silent.row().name()))
        .filter(
            silent -> {
              ClaimedRow own = heartbeats.find(silent.row().name(), silent.row().id());
              return own == null || own.row().version() != silent.row().version();
            })
        .toList();
  }

  /**
   * Marks the row as lost and makes it due. Only one instance can, and from then on the attempt can
   * no longer commit. The attempt is counted by the next step, which has heartbeats of its own.
   */
  void recover(Silent silent) {
    StoredRow row = silent.row();
    if (OrderedLines.isPlaceholder(row.id())) {
      table.database().alone(jdbc -> table.delete(jdbc, row));
      housekeeping.advanceLineOf(row);
      return;
    }
    CallRecord record = CallRecord.read(row.data());
    if (record == null) {
      return;
    }
    Instant heartbeat = silent.lastHeartbeat();
    CallRecord lost =
        (row.stage() == Stage.HELD_RETRY ? record.heldSince(row.due()) : record)
            .lostAfter(heartbeat);
    // Counting an attempt needs no token, so the row goes with the first attempts.
    if (table
        .database()
        .alone(jdbc -> table.release(jdbc, row, lost, heartbeat, Stage.FIRST_ATTEMPT))) {
      Logs.RETRY.info(
          "The durable call %s of \"%s\" has had no heartbeat since %s. Its attempt counts as failed."
              .formatted(row.id(), row.name(), heartbeat));
    }
  }
}
