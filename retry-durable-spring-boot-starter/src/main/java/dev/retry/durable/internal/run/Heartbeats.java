package dev.retry.durable.internal.run;

import dev.retry.durable.internal.store.Database;
import dev.retry.durable.internal.store.StoredRow;
import dev.retry.spring.config.Logs;
import java.sql.Connection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.support.JdbcUtils;

/**
 * Knows the rows that this instance is running, and renews their heartbeats. Where attempts could
 * take every connection of the pool, it keeps one for itself while any attempt runs.
 */
final class Heartbeats {

  private record CallId(String name, String id) {
    static CallId of(StoredRow row) {
      return new CallId(row.name(), row.id());
    }
  }

  private final Database database;
  private final boolean keepsConnection;
  private final Map<CallId, ClaimedRow> running = new ConcurrentHashMap<>();
  private final ReentrantLock connectionLock = new ReentrantLock();
  private volatile @Nullable Connection kept;

  /** When heartbeats began to fail. Null if the latest one got through. */
  private volatile @Nullable Long failingSince;

  Heartbeats(Database database, boolean keepsConnection) {
    this.database = database;
    this.keepsConnection = keepsConnection;
  }

  /** If the same call is still running here, that earlier attempt has lost its row. */
  void add(ClaimedRow claim) {
    ClaimedRow earlier = running.put(CallId.of(claim.row()), claim);
    if (earlier != null) {
      earlier.markLost();
    }
  }

  void remove(ClaimedRow claim) {
    running.remove(CallId.of(claim.row()), claim);
  }

  @Nullable ClaimedRow find(String name, String id) {
    return running.get(new CallId(name, id));
  }

  void markAllInterrupted() {
    running.values().forEach(ClaimedRow::markInterrupted);
  }

  /** It never throws, so that one row does not cost the others their heartbeats. */
  void send(ClaimedRow claim) {
    connectionLock.lock();
    try {
      keepConnection();
      database.withoutWaiting(
          kept,
          jdbc -> {
            claim.heartbeat(jdbc);
            return true;
          });
      failingSince = null;
    } catch (RuntimeException failure) {
      giveConnectionBack();
      if (failingSince == null) {
        failingSince = System.nanoTime();
        Logs.RETRY.warn(
            "The heartbeats of durable calls do not reach the database. If that lasts for retry.durable.recover-after, the running calls are repeated.",
            failure);
      }
    } finally {
      connectionLock.unlock();
    }
  }

  /** For how long no heartbeat of a running call has got through. */
  long nanosOfFailure() {
    Long since = failingSince;
    return since == null || running.isEmpty() ? 0 : System.nanoTime() - since;
  }

  /** Takes the connection for heartbeats, if one is to be kept, before attempts take them all. */
  void keepConnection() {
    if (keepsConnection && kept == null) {
      connectionLock.lock();
      try {
        if (kept == null) {
          kept = database.connect();
        }
      } finally {
        connectionLock.unlock();
      }
    }
  }

  /** No call is running. */
  void rest() {
    failingSince = null;
    if (kept != null && running.isEmpty()) {
      giveConnectionBack();
    }
  }

  void giveConnectionBack() {
    connectionLock.lock();
    try {
      JdbcUtils.closeConnection(kept);
      kept = null;
    } finally {
      connectionLock.unlock();
    }
  }
}
