package dev.retry.durable.internal.run;

import dev.retry.durable.CallState;
import dev.retry.durable.internal.store.CallRecord;
import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.OrderedLines;
import dev.retry.durable.internal.store.Stage;
import dev.retry.durable.internal.store.StoredRow;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * A row that this instance has claimed, and the thread that runs its method. An attempt whose
 * result is not stored runs again. So this class repeats a failed statement until another instance
 * may take the row. Its methods that write return false if this instance no longer owns the row.
 */
final class ClaimedRow {

  private static final Duration PAUSE = Duration.ofMillis(200);

  /** A row whose version is further from ours than this is a later call with the same id. */
  private static final long VERSIONS_OF_ONE_CALL = 1 << 24;

  private final StoredRow row;
  private final CallTable table;
  private final Duration patience;

  private @Nullable Thread inMethod;
  private volatile boolean lost;
  private volatile boolean interruptedByUs;

  /** Whether a statement has failed, which may still have taken effect. */
  private boolean inDoubt;

  ClaimedRow(StoredRow row, CallTable table, Duration patience) {
    this.row = row;
    this.table = table;
    this.patience = patience;
  }

  StoredRow row() {
    return row;
  }

  // The attempt's thread.

  synchronized void enterMethod() {
    inMethod = Thread.currentThread();
  }

  /** From now on no interrupt comes from {@link #markLost}, so none can break the commit. */
  synchronized void leaveMethod() {
    inMethod = null;
  }

  /** The row has been cancelled or taken for dead. This interrupts the method if it is running. */
  synchronized void markLost() {
    if (!lost && inMethod != null) {
      interruptedByUs = true;
      inMethod.interrupt();
    }
    lost = true;
  }

  /** Shutdown is about to interrupt the attempt's thread. */
  void markInterrupted() {
    interruptedByUs = true;
  }

  boolean isKnownToBeLost() {
    return lost;
  }

  boolean wasInterruptedByUs() {
    return interruptedByUs;
  }

  // The row.

  /** Renews the heartbeat, and notices if the row has been lost. It waits for no lock. */
  void heartbeat(JdbcTemplate jdbc) {
    if (!lost && !table.heartbeat(jdbc, row)) {
      StoredRow current = table.readWithoutData(jdbc, row.name(), row.id());
      if (current == null || current.version() != row.version()) {
        markLost();
      }
    }
    if (lost && row.lineKey() != null) {
      table.heartbeat(jdbc, OrderedLines.placeholderOf(row));
    }
  }

  boolean release(CallRecord record, Instant due, Stage stage) {
    return insist(jdbc -> table.release(jdbc, row, record, due, stage));
  }

  boolean putOff(byte[] data, Instant until, Stage stage) {
    return insist(jdbc -> table.putOff(jdbc, row, data, until, stage));
  }

  boolean makeDeadLetter(CallRecord record) {
    if (insist(jdbc -> table.makeDeadLetter(jdbc, row, record))) {
      return true;
    }
    StoredRow current = inDoubt ? settled() : null;
    return current != null
        && current.state() == CallState.DEAD
        && current.version() == row.version() + 1;
  }

  /**
   * The work is done, so this ends the call even if another instance has taken the row for dead. A
   * call in a line is not ended in that case, because the line's next call would start while the
   * other instance's attempt still runs.
   */
  boolean finish(CallRecord record) {
    StoredRow current = row;
    while (true) {
      StoredRow seen = current;
      if (insist(jdbc -> table.finish(jdbc, seen, record))) {
        return true;
      }
      current = settled();
      if (current == null || hasFinished(current)) {
        return inDoubt;
      } else if (row.lineKey() != null) {
        return false;
      }
    }
  }

  boolean finishInOpenTransaction(CallRecord record) {
    return table.finish(new JdbcTemplate(table.database().source()), row, record);
  }

  /** Lets the line go on if this row was cancelled while it ran. */
  void removePlaceholder() {
    insist(jdbc -> table.delete(jdbc, OrderedLines.placeholderOf(row)));
  }

  boolean isInDoubt() {
    return inDoubt;
  }

  boolean isStillOurs() {
    StoredRow current = lost ? null : settled();
    return current != null && current.version() == row.version();
  }

  boolean hasFinished() {
    StoredRow current = settled();
    return current == null || hasFinished(current);
  }

  private boolean hasFinished(StoredRow current) {
    long changes = current.version() - row.version();
    return current.state() == CallState.DONE || changes < 0 || changes > VERSIONS_OF_ONE_CALL;
  }

  private @Nullable StoredRow settled() {
    return this.<@Nullable StoredRow>insist(jdbc -> table.settled(jdbc, row));
  }

  private <T extends @Nullable Object> T insist(Function<JdbcTemplate, T> statement) {
    long start = System.nanoTime();
    // A pool refuses a thread that a timeout or a cancellation has left interrupted.
    boolean interrupted = Thread.interrupted();
    try {
      while (true) {
        try {
          return table.database().alone(statement);
        } catch (DataAccessException failure) {
          inDoubt |= !(failure instanceof CannotGetJdbcConnectionException);
          LockSupport.parkNanos(PAUSE.toNanos());
          if (interrupted
              || Thread.currentThread().isInterrupted()
              || System.nanoTime() - start > patience.toNanos()) {
            throw failure;
          }
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
