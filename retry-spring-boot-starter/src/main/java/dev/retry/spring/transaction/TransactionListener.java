package dev.retry.spring.transaction;

import dev.retry.spring.transaction.ObservedTransaction.Stage;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.ReactiveTransaction;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.DefaultTransactionStatus;

/**
 * Our one listener on a transaction manager. It reports each transaction to the attempts on whose
 * thread the transaction begins. A {@code TransactionSynchronization} would not do, because it
 * reports a failed commit as a rollback.
 */
final class TransactionListener implements TransactionExecutionListener {

  /**
   * The reactive transactions that began in an attempt. They end on any thread and not always with
   * an event, so the keys are weak.
   */
  private static final Map<TransactionExecution, ObservedTransaction> REACTIVE =
      Collections.synchronizedMap(new WeakHashMap<>());

  private static final Pattern OBEYS_MARK =
      Pattern.compile("org\\.springframework\\..*[.$](Jpa|Jta)TransactionObject");

  /** Other modules' listeners, which hear each event after this one. */
  final CopyOnWriteArrayList<TransactionExecutionListener> subscribers =
      new CopyOnWriteArrayList<>();

  private TransactionListener() {}

  /** Adds a listener to the manager unless it has one, as it may from another context. */
  static synchronized TransactionListener of(ConfigurableTransactionManager manager) {
    // The application's list may be unmodifiable, or in use on another thread, so it is replaced.
    var listeners = new CopyOnWriteArrayList<>(manager.getTransactionExecutionListeners());
    for (TransactionExecutionListener listener : listeners) {
      if (listener instanceof TransactionListener ours) {
        return ours;
      }
    }
    var ours = new TransactionListener();
    listeners.add(ours);
    manager.setTransactionExecutionListeners(listeners);
    return ours;
  }

  @Override
  public void beforeBegin(TransactionExecution execution) {
    List<AttemptWatch> watches = ThreadWatches.all();
    if (!watches.isEmpty()) {
      watches.get(0).began(announce(execution, watches));
    }
    subscribers.forEach(subscriber -> subscriber.beforeBegin(execution));
  }

  @Override
  public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
    ObservedTransaction transaction = find(execution);
    if (transaction != null && failure == null) {
      transaction.move(Stage.OPEN);
    } else if (transaction != null) {
      transaction.end(Stage.HARMLESS);
    }
    subscribers.forEach(subscriber -> subscriber.afterBegin(execution, failure));
  }

  @Override
  public void beforeCommit(TransactionExecution execution) {
    ObservedTransaction transaction = find(execution);
    if (transaction == null
        && !(execution instanceof ReactiveTransaction)
        && !ThreadWatches.isEmpty()) {
      // The attempt commits a transaction that began before the attempt did.
      transaction = announce(execution, ThreadWatches.all());
    }
    if (transaction != null) {
      transaction.move(Stage.COMMITTING);
      if (execution instanceof DefaultTransactionStatus status
          && status.isNewTransaction()
          && status.isGlobalRollbackOnly()) {
        transaction.failInCommit(obeysMark(status) ? Stage.HARMLESS : Stage.COMMITTED);
      }
    }
    subscribers.forEach(subscriber -> subscriber.beforeCommit(execution));
  }

  /**
   * JPA and JTA roll back a transaction that is marked rollback-only, whatever they then throw. The
   * other managers commit a transaction that a {@code beforeCommit} callback has marked, and then
   * claim a rollback.
   */
  private static boolean obeysMark(DefaultTransactionStatus status) {
    return OBEYS_MARK.matcher(status.getTransaction().getClass().getName()).matches();
  }

  @Override
  public void afterCommit(TransactionExecution execution, @Nullable Throwable failure) {
    ObservedTransaction transaction = find(execution);
    if (transaction != null && !transaction.ended.isDone()) {
      if (failure == null) {
        transaction.end(Stage.COMMITTED);
      } else {
        transaction.failInCommit(ObservedTransaction.outcomeOf(failure));
      }
    }
    subscribers.forEach(subscriber -> subscriber.afterCommit(execution, failure));
  }

  @Override
  public void beforeRollback(TransactionExecution execution) {
    ObservedTransaction transaction = find(execution);
    if (transaction != null) {
      transaction.rollBack();
    }
    subscribers.forEach(subscriber -> subscriber.beforeRollback(execution));
  }

  @Override
  public void afterRollback(TransactionExecution execution, @Nullable Throwable failure) {
    ObservedTransaction transaction = find(execution);
    if (transaction != null && !transaction.ended.isDone()) {
      transaction.rolledBack(failure);
    }
    subscribers.forEach(subscriber -> subscriber.afterRollback(execution, failure));
  }

  private static ObservedTransaction announce(
      TransactionExecution execution, List<AttemptWatch> watches) {
    var transaction = new ObservedTransaction(execution);
    if (execution instanceof ReactiveTransaction) {
      REACTIVE.put(execution, transaction);
    }
    new CommitReporter(watches).record(transaction);
    return transaction;
  }

  private static @Nullable ObservedTransaction find(TransactionExecution execution) {
    if (execution instanceof ReactiveTransaction) {
      return REACTIVE.get(execution);
    }
    for (AttemptWatch watch : ThreadWatches.all()) {
      ObservedTransaction transaction = watch.seen().find(execution);
      if (transaction != null) {
        return transaction;
      }
    }
    return null;
  }
}
