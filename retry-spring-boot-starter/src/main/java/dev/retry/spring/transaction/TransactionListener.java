package dev.retry.spring.transaction;

import dev.retry.spring.transaction.ObservedTransaction.Stage;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.ReactiveTransaction;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.DefaultTransactionStatus;

/**
 * Hears every manager, and tells the attempts that a thread works for of each transaction that
 * begins on it. A synchronization would not do: it reports a failed commit as a rollback.
 */
enum TransactionListener implements TransactionExecutionListener {
  INSTANCE;

  /** The innermost first. */
  private static final ThreadLocal<@Nullable Deque<AttemptWatch>> WATCHES = new ThreadLocal<>();

  /** A reactive transaction ends on any thread, and not always with an event. */
  private static final Map<TransactionExecution, ObservedTransaction> REACTIVE =
      Collections.synchronizedMap(new WeakHashMap<>());

  private static final Pattern OBEYS_MARK =
      Pattern.compile("org\\.springframework\\..*[.$](Jpa|Jta)TransactionObject");

  static Deque<AttemptWatch> watches() {
    Deque<AttemptWatch> watches = WATCHES.get();
    if (watches == null) {
      watches = new ArrayDeque<>(3);
      WATCHES.set(watches);
    }
    return watches;
  }

  static @Nullable AttemptWatch innermost() {
    Deque<AttemptWatch> watches = WATCHES.get();
    return watches == null ? null : watches.peek();
  }

  @Override
  public void beforeBegin(TransactionExecution execution) {
    AttemptWatch innermost = innermost();
    if (innermost != null) {
      innermost.began(announce(execution));
    }
  }

  @Override
  public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
    ObservedTransaction transaction = find(execution);
    if (transaction != null && failure == null) {
      transaction.move(Stage.OPEN);
    } else if (transaction != null) {
      transaction.end(Stage.HARMLESS);
    }
  }

  @Override
  public void beforeCommit(TransactionExecution execution) {
    ObservedTransaction transaction = find(execution);
    if (transaction == null && !(execution instanceof ReactiveTransaction) && innermost() != null) {
      transaction = announce(execution); // The attempt commits what began before it.
    }
    if (transaction != null) {
      transaction.move(Stage.COMMITTING);
      if (execution instanceof DefaultTransactionStatus status
          && status.isNewTransaction()
          && status.isGlobalRollbackOnly()) {
        transaction.failInCommit(obeysMark(status) ? Stage.HARMLESS : Stage.COMMITTED);
      }
    }
  }

  /**
   * JPA and JTA roll back a transaction that is marked rollback-only, whatever they then throw. The
   * others commit one that a {@code beforeCommit} callback has marked, and then claim a rollback.
   */
  private static boolean obeysMark(DefaultTransactionStatus status) {
    return OBEYS_MARK.matcher(status.getTransaction().getClass().getName()).matches();
  }

  @Override
  public void afterCommit(TransactionExecution execution, @Nullable Throwable failure) {
    ObservedTransaction transaction = find(execution);
    if (transaction == null || transaction.ended.isDone()) {
      return;
    }
    if (failure == null) {
      transaction.end(Stage.COMMITTED);
    } else {
      transaction.failInCommit(ObservedTransaction.outcomeOf(failure));
    }
  }

  @Override
  public void beforeRollback(TransactionExecution execution) {
    ObservedTransaction transaction = find(execution);
    if (transaction != null) {
      transaction.rollBack();
    }
  }

  @Override
  public void afterRollback(TransactionExecution execution, @Nullable Throwable failure) {
    ObservedTransaction transaction = find(execution);
    if (transaction != null && !transaction.ended.isDone()) {
      transaction.rolledBack(failure);
    }
  }

  private static ObservedTransaction announce(TransactionExecution execution) {
    var transaction = new ObservedTransaction(execution);
    if (execution instanceof ReactiveTransaction) {
      REACTIVE.put(execution, transaction);
    }
    report(transaction);
    return transaction;
  }

  static void report(ObservedTransaction transaction) {
    for (AttemptWatch watch : watches()) {
      watch.seen().add(transaction);
    }
  }

  private static @Nullable ObservedTransaction find(TransactionExecution execution) {
    if (execution instanceof ReactiveTransaction) {
      return REACTIVE.get(execution);
    }
    if (innermost() != null) {
      for (AttemptWatch watch : watches()) {
        ObservedTransaction transaction = watch.seen().find(execution);
        if (transaction != null) {
          return transaction;
        }
      }
    }
    return null;
  }
}
