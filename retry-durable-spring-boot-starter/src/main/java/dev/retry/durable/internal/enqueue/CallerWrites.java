package dev.retry.durable.internal.enqueue;

import dev.retry.durable.internal.store.Database;
import dev.retry.durable.internal.store.OpenTransaction;
import dev.retry.spring.config.Logs;
import dev.retry.spring.transaction.Transactions;
import java.sql.Connection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.springframework.core.PriorityOrdered;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Changes the table for a caller: in the caller's transaction, or else in one of its own. */
public final class CallerWrites {

  private final Database database;
  private final OpenTransaction open;
  private final Runnable wake;
  private final JdbcTemplate joined;
  private final Set<String> warned = ConcurrentHashMap.newKeySet();

  /** After each commit it runs {@code wake}. */
  public CallerWrites(Database database, OpenTransaction open, Runnable wake) {
    this.database = database;
    this.open = open;
    this.wake = wake;
    this.joined = new JdbcTemplate(database.source());
  }

  /** It sees what the caller's transaction has written. */
  public JdbcTemplate reader() {
    return joined;
  }

  /**
   * Returns what the change does: whether it found its row.
   *
   * @param what the method that was called, for messages
   */
  public boolean commit(String what, Predicate<JdbcTemplate> change) {
    OpenTransaction.Kind kind = open.kind();
    if (kind == OpenTransaction.Kind.OURS) {
      return join(what, change);
    }
    if (kind == OpenTransaction.Kind.OTHER_RESOURCE && warned.add(what)) {
      Logs.RETRY.warn(
          what
              + " is called in the transaction "
              + TransactionSynchronizationManager.getCurrentTransactionName()
              + ", which is not on the DataSource of durable calls. It commits at once, and stays if that transaction rolls back."
              + " Call it after the commit, or in a transaction on the primary DataSource.");
    }
    return alone(what, change);
  }

  /** A retry around the caller would store the call again, so it hears of the commit. */
  private boolean alone(String what, Predicate<JdbcTemplate> change) {
    boolean changed;
    try {
      changed = database.alone(open.idleConnection(), change::test);
    } catch (CannotGetJdbcConnectionException nothingSent) {
      throw nothingSent;
    } catch (DataAccessException unknown) {
      Transactions.committed(what, false);
      throw unknown;
    }
    if (changed) {
      Transactions.committed(what, true);
      wake.run();
    }
    return changed;
  }

  private boolean join(String what, Predicate<JdbcTemplate> change) {
    if (TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
      throw new InvalidDataAccessApiUsageException(
          what
              + " writes a row, but is called in the read-only transaction "
              + TransactionSynchronizationManager.getCurrentTransactionName()
              + ". Remove readOnly, or call it outside that transaction.");
    }
    boolean changed = change.test(joined);
    if (TransactionSynchronizationManager.isSynchronizationActive()) {
      TransactionSynchronizationManager.registerSynchronization(new Waker());
    }
    return changed;
  }

  private final class Waker implements TransactionSynchronization, PriorityOrdered {
    private boolean inTime;

    @Override
    public int getOrder() {
      return HIGHEST_PRECEDENCE;
    }

    @Override
    public void afterCommit() {
      inTime = true;
      wake.run();
    }

    /** A manager that is no bean does not tell that its commit was over when we joined it. */
    @Override
    public void afterCompletion(int status) {
      if (status == STATUS_COMMITTED && !inTime && !open.isWatched()) {
        joined.execute(
            (Connection connection) -> {
              if (!connection.getAutoCommit()) {
                connection.commit();
              }
              return true;
            });
        wake.run();
      }
    }
  }
}
