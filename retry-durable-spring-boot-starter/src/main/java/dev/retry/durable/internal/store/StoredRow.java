package dev.retry.durable.internal.store;

import dev.retry.durable.CallState;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A row as it was read. Every change but a heartbeat raises the version, so whoever holds an older
 * version has lost the row.
 *
 * @param data the JSON that {@link CallRecord} reads; empty if the query left it out
 * @param due when the row is due, or one of the dates of {@link RowStates}
 * @param lineKey the column that names the row's line, or null if the row is in none
 */
@SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
public record StoredRow(
    String name,
    String id,
    long version,
    byte[] data,
    Instant due,
    boolean picked,
    Stage stage,
    @Nullable String lineKey) {

  public CallState state() {
    return RowStates.of(picked, due);
  }

  public boolean isBehindOthers() {
    return due.equals(RowStates.BEHIND);
  }

  /** The row after this instance has claimed it. */
  StoredRow claimed() {
    return new StoredRow(name, id, version + 1, data, due, true, stage, lineKey);
  }
}
