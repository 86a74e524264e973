package dev.retry.durable.internal.run;

import dev.retry.durable.internal.method.DurableMethod;
import dev.retry.durable.internal.store.CallRecord;
import dev.retry.durable.internal.store.Database;
import dev.retry.durable.internal.store.OpenTransaction;
import dev.retry.internal.call.CurrentAttempt;
import dev.retry.spring.config.Logs;
import dev.retry.spring.transaction.Transactions;
import java.time.Duration;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Ties one attempt's transaction to its row. A method that returns ends its row in the same
 * transaction, and so takes effect once. A method that we interrupt rolls back.
 */
final class TransactionalRemoval implements TransactionSynchronization {

  private final DurableMethod method;
  private final ClaimedRow claim;
  private final Supplier<CallRecord> succeeded;
  private final OpenTransaction open;
  private final Database database;
  private final Transactions transactions;
  private boolean written;
  private boolean committed;

  /** The supplier gives the record of the call as it is once this attempt has succeeded. */
  TransactionalRemoval(
      DurableMethod method,
      ClaimedRow claim,
      Supplier<CallRecord> succeeded,
      OpenTransaction open,
      Database database,
      Transactions transactions) {
    this.method = method;
    this.claim = claim;
    this.succeeded = succeeded;
    this.open = open;
    this.database = database;
    this.transactions = transactions;
  }

  /** Whether the row has been ended together with the method's own writes. */
  boolean isDone() {
    return committed;
  }

  /**
   * Runs as the innermost advice, inside the transaction. It ends the row only if the method
   * returns. A method that throws and still commits keeps its row, which can then become a dead
   * letter.
   */
  @Nullable Object inside(MethodInvocation invocation) throws Throwable {
    Object result = proceedInterruptibly(invocation);
    if (TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
      return result;
    }
    OpenTransaction.Kind kind = open.kind();
    if (kind != OpenTransaction.Kind.NONE && claim.isKnownToBeLost()) {
      rollBack();
      throw lost();
    } else if (kind == OpenTransaction.Kind.OTHER_RESOURCE) {
      method.warnOnce(
          "is @Durable, and its transaction is not on the DataSource of durable calls. Its row is removed after the commit, so a crash can make it take effect twice."
              + " Use Retries.currentCallId() as an idempotency key.",
          null);
    } else if (kind == OpenTransaction.Kind.OURS
        && TransactionSynchronizationManager.isSynchronizationActive()
        && !database.isAboveReadCommitted(
            TransactionSynchronizationManager.getCurrentTransactionIsolationLevel())) {
      TransactionSynchronizationManager.registerSynchronization(this);
    }
    return result;
  }

  private @Nullable Object proceedInterruptibly(MethodInvocation invocation) throws Throwable {
    claim.enterMethod();
    try {
      if (claim.isKnownToBeLost()) {
        throw lost();
      }
      return invocation.proceed();
    } catch (Throwable failure) {
      // Spring would commit on a checked exception, and the next attempt would write again.
      boolean timedOut = CurrentAttempt.timeLeft().filter(Duration::isZero).isPresent();
      if (timedOut || claim.wasInterruptedByUs() || claim.isKnownToBeLost()) {
        rollBack();
      }
      throw failure;
    } finally {
      claim.leaveMethod();
    }
  }

  private static void rollBack() {
    // Under runDue, the status could otherwise be that of the caller's suspended transaction.
    if (!TransactionSynchronizationManager.isActualTransactionActive()) {
      return;
    }
    try {
      TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
    } catch (NoTransactionException notTransactional) {
      // The method has no transaction of its own.
    }
  }

  private IllegalStateException lost() {
    return new IllegalStateException(
        "The call "
            + claim.row().id()
            + " was cancelled, or another instance has taken it for dead, so this attempt is rolled back");
  }

  /** A failure here rolls back whatever the method's rollback rules say. */
  @Override
  public void beforeCommit(boolean readOnly) {
    if (!claim.finishInOpenTransaction(succeeded.get())) {
      throw lost();
    }
    written = true;
  }

  @Override
  public void afterCommit() {
    committed = true;
  }

  /** Goes around the transaction. If its commit fails, the row tells whether it took effect. */
  @Nullable Object around(MethodInvocation invocation) throws Throwable {
    try {
      return invocation.proceed();
    } catch (Throwable failure) {
      if (!written) {
        throw failure;
      }
      try {
        committed = committed || claim.hasFinished();
      } catch (DataAccessException unanswered) {
        // A retry or a fallback is still safe: each needs the row, which a commit has ended.
        failure.addSuppressed(unanswered);
      }
      if (!committed) {
        transactions.currentAttempt().ownCommitWasNotApplied(failure);
        throw failure;
      }
      Logs.RETRY.warn(
          "The durable call "
              + claim.row().id()
              + " of \""
              + claim.row().name()
              + "\" has succeeded, as its transaction committed. Then it failed with "
              + failure.getClass().getName()
              + ", which is not retried.");
      return null;
    }
  }
}
