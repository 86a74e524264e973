package dev.retry.durable.internal.enqueue;

import dev.retry.durable.internal.run.Workers;
import dev.retry.durable.internal.store.CallChange;
import dev.retry.durable.internal.store.Database;
import dev.retry.durable.internal.store.OpenTransaction;
import dev.retry.spring.config.Logs;
import dev.retry.spring.transaction.Transactions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.core.PriorityOrdered;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Changes the table for a caller: in the caller's transaction, or else in one of its own. The
 * workers hear of each change once it has committed.
 */
public final class CallerWrites {

  private final Database database;
  private final OpenTransaction open;
  private final BooleanSupplier inJtaTransaction;
  private final Transactions transactions;
  private final Workers workers;
  private final JdbcTemplate joined;
  private final Set<String> warned = ConcurrentHashMap.newKeySet();

  public CallerWrites(
      Database database,
      OpenTransaction open,
      BooleanSupplier inJtaTransaction,
      Transactions transactions,
      Workers workers) {
    this.database = database;
    this.open = open;
    this.inJtaTransaction = inJtaTransaction;
    this.transactions = transactions;
    this.workers = workers;
    this.joined = new JdbcTemplate(database.source());
  }

  /**
   * Makes one change, in the caller's transaction if that is on the table's database.
   *
   * @param what the method that the application called, for messages
   */
  public CallChange commit(String what, Function<JdbcTemplate, CallChange> write) {
    OpenTransaction.Kind kind = open.kind();
    if (kind == OpenTransaction.Kind.OURS) {
      return join(what, write, true);
    }
    if (inJtaTransaction.getAsBoolean()) {
      return join(what, write, false);
    }
    if (kind == OpenTransaction.Kind.OTHER_RESOURCE && warned.add(what)) {
      Logs.RETRY.warn(
          what
              + " is called in the transaction "
              + TransactionSynchronizationManager.getCurrentTransactionName()
              + ", which is not on the DataSource of durable calls. It commits at once, and stays if that transaction rolls back."
              + " Call it after the commit, or in a transaction on the primary DataSource.");
    }
    return announce(what, () -> List.of(database.alone(open.idleConnection(), write))).get(0);
  }

  /** Makes several changes in one transaction of their own, whatever the caller is in. */
  public List<CallChange> commitApart(String what, Function<JdbcTemplate, List<CallChange>> write) {
    return announce(
        what,
        () -> {
          try (Connection connection = database.connect()) {
            boolean automatic = connection.getAutoCommit();
            connection.setAutoCommit(false);
            try {
              return database.alone(connection, write);
            } finally {
              connection.setAutoCommit(automatic);
            }
          } catch (SQLException failure) {
            throw new UncategorizedSQLException(what, null, failure);
          }
        });
  }

  /** A retry around the caller would make the changes again, so it hears of their commit. */
  private List<CallChange> announce(String what, Supplier<List<CallChange>> commit) {
    List<CallChange> changes;
    try {
      changes = commit.get();
    } catch (CannotGetJdbcConnectionException nothingSent) {
      throw nothingSent;
    } catch (DataAccessException unknown) {
      transactions.currentAttempt().mayHaveCommitted(what);
      throw unknown;
    }
    if (changes.stream().anyMatch(CallChange::wrote)) {
      transactions.currentAttempt().committed(what);
      changes.stream().filter(CallChange::wrote).forEach(workers::changed);
    }
    return changes;
  }

  private CallChange join(String what, Function<JdbcTemplate, CallChange> write, boolean local) {
    if (TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
      throw new InvalidDataAccessApiUsageException(
          what
              + " writes a row, but is called in the read-only transaction "
              + TransactionSynchronizationManager.getCurrentTransactionName()
              + ". Remove readOnly, or call it outside that transaction.");
    }
    CallChange change = write.apply(joined);
    if (change.wrote() && TransactionSynchronizationManager.isSynchronizationActive()) {
      TransactionSynchronizationManager.registerSynchronization(new JoinedChange(change, local));
    }
    return change;
  }

  /**
   * Follows a change to the end of the caller's transaction.
   *
   * <p>Hibernate calls its listeners while Spring commits, both before and after the database's
   * commit, and nothing tells which it is. So a change that was made that late gets a commit of its
   * own afterwards. If the change was part of the transaction, that commit finds nothing to do.
   */
  private final class JoinedChange implements TransactionSynchronization, PriorityOrdered {
    private final CallChange change;

    /** False in a JTA transaction, whose connections nobody else may commit. */
    private final boolean local;

    private boolean madeBeforeCompletion;
    private boolean heardOfCommit;

    JoinedChange(CallChange change, boolean local) {
      this.change = change;
      this.local = local;
    }

    @Override
    public int getOrder() {
      return HIGHEST_PRECEDENCE;
    }

    @Override
    public void beforeCompletion() {
      madeBeforeCompletion = true;
    }

    @Override
    public void afterCommit() {
      heardOfCommit = true;
      if (mayBeUncommitted()) {
        commitConnection();
      }
      workers.changed(change);
    }

    @Override
    public void afterCompletion(int status) {
      if (status == STATUS_ROLLED_BACK && mayBeUncommitted()) {
        commitConnection();
        workers.wake();
      } else if (status == STATUS_COMMITTED && !heardOfCommit && local && !open.isWatched()) {
        // A manager that is no bean does not tell that its commit was over when we joined it.
        commitConnection();
        workers.changed(change);
      }
    }

    private boolean mayBeUncommitted() {
      return local && !madeBeforeCompletion && open.hasEndedOnItsConnection();
    }

    private void commitConnection() {
      joined.execute(
          (Connection connection) -> {
            if (!connection.getAutoCommit()) {
              connection.commit();
            }
            return true;
          });
    }
  }
}
