package dev.retry.durable.internal.run;

import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.Database;
import dev.retry.durable.internal.store.Stage;
import dev.retry.durable.internal.store.StoredRow;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * A row that this instance has picked. Whatever is not written down runs again, so each statement
 * is repeated while the database is away, until another instance may take the row.
 */
final class ClaimedRow {

  private static final Duration PAUSE = Duration.ofMillis(200);

  private final StoredRow stored;
  private final CallTable table;
  private final Database database;
  private final Duration patience;

  ClaimedRow(StoredRow stored, CallTable table, Database database, Duration patience) {
    this.stored = stored;
    this.table = table;
    this.database = database;
    this.patience = patience;
  }

  StoredRow stored() {
    return stored;
  }

  /** False if another instance has taken it. */
  boolean release(byte[] data, Instant due) {
    return insist(jdbc -> table.release(jdbc, stored, data, due, Stage.FIRST_ATTEMPT));
  }

  /** The work is done, even if another instance has taken the row for dead. */
  void remove() {
    insist(
        jdbc -> {
          StoredRow now = table.settled(jdbc, stored);
          return now != null && table.delete(jdbc, now);
        });
  }

  /** False if another instance has taken it. */
  boolean removeInOpenTransaction() {
    return table.delete(new JdbcTemplate(database.source()), stored);
  }

  boolean isHeld() {
    StoredRow now = insist(jdbc -> table.settled(jdbc, stored));
    return now != null && now.version() == stored.version();
  }

  boolean isGone() {
    return insist(jdbc -> table.settled(jdbc, stored) == null);
  }

  private <T> T insist(Function<JdbcTemplate, T> statement) {
    long start = System.nanoTime();
    // A pool refuses a thread that a timeout or a cancellation has left interrupted.
    boolean interrupted = Thread.interrupted();
    try {
      while (true) {
        try {
          return database.alone(statement);
        } catch (DataAccessException failure) {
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
