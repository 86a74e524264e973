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
    /** On the database of the table. */
    OURS,
    OTHER_RESOURCE
  }

  private final DataSource source;
  private final JdbcView view;
  private final Runnable unsubscribe;

  /** Those whose last callbacks run now. */
  private final Map<TransactionExecution, Ended> ended = new ConcurrentHashMap<>();

  /** Those that are beginning while our connection is another transaction's. */
  private final Set<TransactionExecution> guests = ConcurrentHashMap.newKeySet();

  /** The connections of the transactions whose end this will hear of. */
  private final Set<Object> watched =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  /**
   * A transaction that is over.
   *
   * @param mark our connection, or else the thread
   * @param idle whether it has committed on that connection, and left it writable
   */
  private record Ended(Object mark, boolean idle) {}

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
    return mark() instanceof ConnectionHolder holder && ended.containsValue(new Ended(holder, true))
        ? holder.getConnection()
        : null;
  }

  /** As {@link #idleConnection}, also after a rollback or a read-only transaction. */
  public @Nullable Connection endedConnection() {
    return mark() instanceof ConnectionHolder holder
            && ended.values().stream().anyMatch(end -> end.mark().equals(holder))
        ? holder.getConnection()
        : null;
  }

  /** False for a manager that is no bean: its transaction may be over, though it seems open. */
  public boolean isWatched() {
    return watched.contains(mark());
  }

  /** A query in another resource's transaction binds a connection too, which nobody commits. */
  private Object mark() {
    // JPA's manager leaves the first flag off, and only JDBC's sets the second.
    return TransactionSynchronizationManager.getResource(source) instanceof ConnectionHolder holder
            && (!holder.isSynchronizedWithTransaction() || view.isInTransaction())
        ? holder
        : Thread.currentThread();
  }

  /** A parent context's manager lives on. */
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
      // One whose commit fails early reaches no listener, and goes with the next.
      ended.keySet().removeIf(other -> other.equals(transaction) || other.isCompleted());
    }
  }

  /** It runs before the application's callbacks; a listener only hears of the end after them. */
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
      ended.put(transaction, new Ended(mark(), ownWriter && status == STATUS_COMMITTED));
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
