package dev.retry.durable.internal.store;

import dev.retry.spring.transaction.Transactions;
import java.sql.Connection;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.core.PriorityOrdered;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Tells what kind of transaction this thread is in. In the callbacks after its end, Spring still
 * shows a transaction as active, though what is written on its connection may never be committed.
 * So this listens to the managers.
 */
public final class OpenTransaction implements AutoCloseable {

  public enum Kind {
    NONE,
    /** The transaction is on the database of the table. */
    OURS,
    OTHER_RESOURCE
  }

  private final DataSource source;
  private final JdbcView view;
  private final Runnable unsubscribe;

  /** The transactions that are over, and whose last callbacks are running. */
  private final Map<TransactionExecution, Ended> ended = new ConcurrentHashMap<>();

  /** The transactions that are beginning while our connection belongs to another transaction. */
  private final Set<TransactionExecution> guests = ConcurrentHashMap.newKeySet();

  /** The connections of the transactions whose end this will hear of. */
  private final Set<Object> watched =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  /**
   * A transaction that is over.
   *
   * @param mark our connection, or else the thread
   * @param ownWriter whether it could write, and the connection was not another transaction's
   */
  private record Ended(Object mark, boolean ownWriter, boolean committed) {}

  public OpenTransaction(DataSource source, Transactions transactions) {
    this.source = source;
    this.view = new JdbcView(source);
    this.unsubscribe = transactions.subscribe(new Listener());
  }

  public Kind kind() {
    Object mark = mark();
    boolean active = TransactionSynchronizationManager.isActualTransactionActive();
    boolean completing = active && !TransactionSynchronizationManager.isSynchronizationActive();
    if (completing || ended.values().stream().anyMatch(end -> end.mark().equals(mark))) {
      return Kind.NONE;
    }
    return mark instanceof ConnectionHolder ? Kind.OURS : active ? Kind.OTHER_RESOURCE : Kind.NONE;
  }

  /**
   * The connection that this thread still holds after a commit, if any. Callers that each waited
   * for a second one would exhaust the pool, and lose their calls.
   */
  public @Nullable Connection idleConnection() {
    return mark() instanceof ConnectionHolder holder
            && ended.containsValue(new Ended(holder, true, true))
        ? holder.getConnection()
        : null;
  }

  /**
   * Whether this thread's own writing transaction on our connection has committed or rolled back.
   */
  public boolean hasEndedOnItsConnection() {
    Object mark = mark();
    return mark instanceof ConnectionHolder
        && ended.values().stream().anyMatch(end -> end.ownWriter() && end.mark().equals(mark));
  }

  /** False for a manager that is no bean: its transaction may be over, though it seems open. */
  public boolean isWatched() {
    return watched.contains(mark());
  }

  /**
   * What identifies this thread's transaction: its hold on our connection, or else the thread. A
   * query in another resource's transaction binds a connection too, which does not count.
   */
  private Object mark() {
    // JPA's manager leaves the first flag off, and only JDBC's sets the second.
    return TransactionSynchronizationManager.getResource(source) instanceof ConnectionHolder holder
            && (!holder.isSynchronizedWithTransaction() || view.isInTransaction())
        ? holder
        : Thread.currentThread();
  }

  /** Stops listening, because the manager of a parent context lives on. */
  @Override
  public void close() {
    unsubscribe.run();
  }

  private final class Listener implements TransactionExecutionListener {
    @Override
    public void beforeBegin(TransactionExecution transaction) {
      if (mark() instanceof ConnectionHolder) {
        guests.add(transaction);
      }
    }

    @Override
    public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
      boolean ownWriter = !guests.remove(transaction) && !transaction.isReadOnly();
      if (failure == null
          && transaction.isNewTransaction()
          && TransactionSynchronizationManager.isSynchronizationActive()) {
        if (ownWriter && mark() instanceof ConnectionHolder holder) {
          watched.add(holder);
        }
        TransactionSynchronizationManager.registerSynchronization(new End(transaction, ownWriter));
      }
    }

    @Override
    public void afterCommit(TransactionExecution transaction, @Nullable Throwable failure) {
      afterRollback(transaction, failure);
    }

    @Override
    public void afterRollback(TransactionExecution transaction, @Nullable Throwable failure) {
      // A transaction whose commit fails early reaches no listener, so the next one removes it.
      ended.keySet().removeIf(other -> other.equals(transaction) || other.isCompleted());
    }
  }

  /**
   * Notes the end before the application's callbacks run. A listener hears of it only after them.
   */
  private final class End implements TransactionSynchronization, PriorityOrdered {
    private final TransactionExecution transaction;
    private final boolean ownWriter;

    End(TransactionExecution transaction, boolean ownWriter) {
      this.transaction = transaction;
      this.ownWriter = ownWriter;
    }

    @Override
    public int getOrder() {
      return HIGHEST_PRECEDENCE;
    }

    @Override
    public void afterCommit() {
      afterCompletion(STATUS_COMMITTED);
    }

    @Override
    public void afterCompletion(int status) {
      ended.put(transaction, new Ended(mark(), ownWriter, status == STATUS_COMMITTED));
    }
  }

  /** Only a manager may ask whether a bound connection is in a transaction. */
  private static final class JdbcView extends DataSourceTransactionManager {
    JdbcView(DataSource source) {
      super(source);
    }

    boolean isInTransaction() {
      return isExistingTransaction(doGetTransaction());
    }
  }
}
