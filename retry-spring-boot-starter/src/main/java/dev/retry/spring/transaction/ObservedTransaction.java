package dev.retry.spring.transaction;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.ReactiveTransaction;
import org.springframework.transaction.TransactionExecution;

/**
 * What a manager has reported of one transaction. Nested attempts that it ran in share this object.
 */
final class ObservedTransaction {

  enum Stage {
    /** A reactive transaction is beginning. A cancellation can end that without any event. */
    BEGINNING,
    OPEN,
    /** The rollback has begun. A reactive one after a cancellation can outlast its attempt. */
    ROLLING_BACK,
    /**
     * The commit has begun. It counts as applied, because a reactive manager sends no further event
     * if a callback then fails.
     */
    COMMITTING,
    COMMITTED,
    /** The commit failed, and the manager threw the reason without passing it to listeners. */
    UNEXPLAINED,
    UNKNOWN,
    /** The transaction is read-only or has rolled back. */
    HARMLESS
  }

  private static final AtomicLong FAILED_COMMITS = new AtomicLong();

  final String name;
  final boolean savepoint;
  final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();

  /**
   * Null for a reactive transaction. Its execution is the weak key under which this object is kept,
   * and a reference from here would keep the entry forever.
   */
  private final @Nullable TransactionExecution blocking;

  private final boolean readOnly;
  private volatile Stage stage;
  private volatile long failedAt;

  ObservedTransaction(TransactionExecution execution) {
    name = execution.getTransactionName();
    savepoint = execution.isNested();
    blocking = execution instanceof ReactiveTransaction ? null : execution;
    stage = blocking == null ? Stage.BEGINNING : Stage.OPEN;
    readOnly = execution.isReadOnly();
  }

  /** Describes a transaction that has ended, and that no manager ran. */
  ObservedTransaction(String name, Stage last) {
    this.name = name;
    savepoint = false;
    readOnly = false;
    blocking = null;
    stage = last;
    ended.complete(null);
  }

  boolean is(TransactionExecution execution) {
    return execution.equals(blocking);
  }

  Stage stage() {
    return readOnly ? Stage.HARMLESS : stage;
  }

  /** Whether the transaction is read-write, has begun and has not ended. */
  boolean isOpen() {
    Stage now = stage();
    return now == Stage.OPEN || now == Stage.ROLLING_BACK || now == Stage.COMMITTING;
  }

  boolean mayHaveWritten() {
    Stage now = stage();
    return now != Stage.HARMLESS && now != Stage.ROLLING_BACK;
  }

  /**
   * Records that a cancellation has reached the transaction while it was beginning. If it begins
   * all the same, the manager reports that.
   */
  synchronized void abandon() {
    if (stage == Stage.BEGINNING) {
      stage = Stage.HARMLESS;
    }
  }

  synchronized void rollBack() {
    if (stage == Stage.OPEN) {
      stage = Stage.ROLLING_BACK;
    }
  }

  /**
   * Records a rollback. One that follows a failed commit proves nothing, and if the rollback fails
   * too, its exception hides that of the commit.
   */
  void rolledBack(@Nullable Throwable failure) {
    if (stage == Stage.COMMITTING) {
      failInCommit(failure == null ? Stage.UNEXPLAINED : Stage.UNKNOWN);
    } else {
      end(Stage.HARMLESS);
    }
  }

  synchronized void move(Stage next) {
    if (!ended.isDone()) {
      stage = next;
    }
  }

  void end(Stage last) {
    stage = last;
    ended.complete(null);
  }

  /**
   * Returns a number that orders all failed commits, or 0 if this transaction's commit has not
   * failed.
   */
  long failedAt() {
    return failedAt;
  }

  void failInCommit(Stage last) {
    failedAt = FAILED_COMMITS.incrementAndGet();
    end(last);
  }

  /** Decides the outcome of a failed commit from the exception that the manager threw. */
  void explain(Throwable failure) {
    if (stage == Stage.UNEXPLAINED) {
      end(outcomeOf(failure));
    }
  }

  static Stage outcomeOf(Throwable failure) {
    return DatabaseFailures.provesRollback(failure) ? Stage.HARMLESS : Stage.UNKNOWN;
  }
}
