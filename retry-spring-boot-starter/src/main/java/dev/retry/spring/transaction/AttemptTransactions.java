package dev.retry.spring.transaction;

import dev.retry.spring.transaction.ObservedTransaction.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionExecution;

/**
 * The transactions of one attempt. It forgets those that no longer matter, so it stays small even
 * for a batch job with millions.
 */
final class AttemptTransactions {

  private final List<ObservedTransaction> unsettled = new ArrayList<>(2);
  private @Nullable ObservedTransaction committed;
  private @Nullable ObservedTransaction lastFailed;

  synchronized void add(ObservedTransaction transaction) {
    unsettled.removeIf(this::settle);
    if (!unsettled.contains(transaction)) {
      unsettled.add(transaction);
    }
  }

  /**
   * Notes what a transaction did, and returns whether it can be forgotten. One commit is enough to
   * remember.
   */
  private boolean settle(ObservedTransaction transaction) {
    // This is read first, because the transaction may be ending on another thread right now.
    boolean ended = transaction.ended.isDone();
    if (committed == null && !transaction.savepoint && transaction.stage() == Stage.COMMITTED) {
      committed = transaction;
    }
    if (transaction.failedAt() > (lastFailed == null ? 0 : lastFailed.failedAt())) {
      lastFailed = transaction;
    }
    return ended && (committed != null || transaction.savepoint || !transaction.mayHaveWritten());
  }

  synchronized @Nullable ObservedTransaction find(TransactionExecution execution) {
    for (ObservedTransaction transaction : unsettled) {
      if (transaction.is(execution)) {
        return transaction;
      }
    }
    return null;
  }

  /**
   * Returns a transaction that has committed, or else one that may have, or else null. After a
   * timeout, any open transaction may yet commit.
   */
  synchronized @Nullable ObservedTransaction written(Throwable failure, boolean timedOut) {
    unsettled.removeIf(this::settle);
    // The failure can only explain the last commit that failed, and only if that commit threw it.
    if (lastFailed != null && DatabaseFailures.aroseInCommit(failure)) {
      lastFailed.explain(failure);
    }
    return committed != null
        ? committed
        : unsettled.stream()
            .filter(t -> !t.savepoint && (t.mayHaveWritten() || (timedOut && t.isOpen())))
            .findAny()
            .orElse(null);
  }

  /**
   * Returns a future that completes when the transactions that are open now have ended, or null if
   * none is open.
   */
  synchronized @Nullable CompletableFuture<?> unfinished() {
    CompletableFuture<?>[] ends =
        unsettled.stream()
            .filter(ObservedTransaction::isOpen)
            .map(t -> t.ended)
            .toArray(CompletableFuture[]::new);
    return ends.length == 0 ? null : CompletableFuture.allOf(ends);
  }
}
