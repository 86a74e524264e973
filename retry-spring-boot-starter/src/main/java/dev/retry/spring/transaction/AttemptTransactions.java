package dev.retry.spring.transaction;

import dev.retry.spring.transaction.ObservedTransaction.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionExecution;

/** The transactions of one attempt. It stays small if that is a batch job that has millions. */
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

  /** Whether it has ended and can be forgotten: one commit speaks for all. */
  private boolean settle(ObservedTransaction transaction) {
    boolean ended = transaction.ended.isDone(); // First: it may end on another thread right now.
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
   * One that has committed; else one that may have; else null. After a timeout, any that is open
   * may.
   */
  synchronized @Nullable ObservedTransaction written(Throwable failure, boolean timedOut) {
    unsettled.removeIf(this::settle);
    // The failure explains no commit but the last that failed, nor that if it came of a later step.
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

  /** After a cancellation: completes when those that are open have ended. Null if none is. */
  synchronized @Nullable CompletableFuture<?> unfinished() {
    CompletableFuture<?>[] ends =
        unsettled.stream()
            .filter(ObservedTransaction::isOpen)
            .map(t -> t.ended)
            .toArray(CompletableFuture[]::new);
    return ends.length == 0 ? null : CompletableFuture.allOf(ends);
  }
}
