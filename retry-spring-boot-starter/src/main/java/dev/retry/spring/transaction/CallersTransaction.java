package dev.retry.spring.transaction;

import dev.retry.internal.spi.Channel;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A transaction that is open around the retry, in the state that an attempt left it in. */
record CallersTransaction(@Nullable String name, boolean rollbackOnly) {

  static @Nullable CallersTransaction onThisThread() {
    // A @TransactionalEventListener runs after the transaction has ended. Spring then still reports
    // it as active, but no longer its synchronization.
    if (!TransactionSynchronizationManager.isActualTransactionActive()
        || !TransactionSynchronizationManager.isSynchronizationActive()) {
      return null;
    }
    return new CallersTransaction(
        TransactionSynchronizationManager.getCurrentTransactionName(),
        isMarked(TransactionSynchronizationManager.getResourceMap().values()));
  }

  /** Returns the transaction in a subscriber's Reactor context, or null. */
  static @Nullable CallersTransaction of(Channel channel) {
    return channel.lookUp(TransactionContext.class) instanceof TransactionContext context
            && context.isActualTransactionActive()
            && context.getSynchronizations() != null
        ? new CallersTransaction(
            context.getCurrentTransactionName(), isMarked(context.getResources().values()))
        : null;
  }

  /**
   * Advice outside {@code @Transactional} has no transaction status, so this reads the
   * rollback-only mark from the resources.
   */
  private static boolean isMarked(Collection<Object> resources) {
    return resources.stream()
        .anyMatch(
            resource ->
                resource instanceof ResourceHolderSupport holder
                    && (holder.isRollbackOnly() || JpaResources.isRollbackOnly(holder)));
  }
}
