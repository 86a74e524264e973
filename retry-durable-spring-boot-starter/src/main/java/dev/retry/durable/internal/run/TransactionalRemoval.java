package dev.retry.durable.internal.run;

import dev.retry.durable.internal.method.DurableMethod;
import dev.retry.durable.internal.store.Database;
import dev.retry.durable.internal.store.OpenTransaction;
import dev.retry.spring.config.Logs;
import dev.retry.spring.transaction.Transactions;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Removes one row in the transaction of its method, so that the method takes effect once. */
final class TransactionalRemoval implements TransactionSynchronization {

  private final DurableMethod method;
  private final ClaimedRow claim;
  private final OpenTransaction open;
  private final Database database;
  private boolean deleted;
  private boolean gone;

  TransactionalRemoval(
      DurableMethod method, ClaimedRow claim, OpenTransaction open, Database database) {
    this.method = method;
    this.claim = claim;
    this.open = open;
    this.database = database;
  }

  boolean isDone() {
    return gone;
  }

  /** Goes inside the transaction. A failure that commits must leave the row, for a dead letter. */
  @Nullable Object inside(MethodInvocation invocation) throws Throwable {
    Object result = invocation.proceed();
    if (TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
      return result;
    }
    OpenTransaction.Kind kind = open.kind();
    if (kind == OpenTransaction.Kind.OTHER_RESOURCE) {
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

  /** A failure here rolls back whatever the method's rollback rules say. */
  @Override
  public void beforeCommit(boolean readOnly) {
    if (!claim.removeInOpenTransaction()) {
      throw new IllegalStateException(
          "Another instance has taken the call "
              + claim.stored().id()
              + " for dead, so this attempt is rolled back");
    }
    deleted = true;
  }

  @Override
  public void afterCommit() {
    gone = true;
  }

  /** Goes around the transaction. If its commit fails, the row tells whether it took effect. */
  @Nullable Object around(MethodInvocation invocation) throws Throwable {
    try {
      return invocation.proceed();
    } catch (Throwable failure) {
      if (!deleted) {
        throw failure;
      }
      try {
        gone = gone || claim.isGone();
      } catch (DataAccessException unanswered) {
        // A retry is safe all the same: it needs the row, and so does a fallback.
        failure.addSuppressed(unanswered);
      }
      if (!gone) {
        if (Transactions.ownCommitIsUnknown(failure)) {
          Transactions.ownCommitRolledBack();
        }
        throw failure;
      }
      Logs.RETRY.warn(
          "The durable call "
              + claim.stored().id()
              + " of \""
              + claim.stored().name()
              + "\" has succeeded, as its transaction committed. Then it failed with "
              + failure.getClass().getName()
              + ", which is not retried.");
      return null;
    }
  }
}
