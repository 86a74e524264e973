package dev.retry.spring.transaction;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.ReactiveTransaction;
import org.springframework.transaction.TransactionExecution;

/** What a manager has said of one transaction. All attempts that it ran in share this. */
final class ObservedTransaction {

  enum Stage {
    /** A reactive begin, which a cancellation may end without a word. */
    BEGINNING,
    OPEN,
    /** A reactive rollback after a cancellation can outlast its attempt. */
    ROLLING_BACK,
    /** Counts as committed: a reactive manager says no more if a callback then fails. */
    COMMITTING,
    COMMITTED,
    /** The commit failed, and the manager has thrown the reason without showing it to us. */
    UNEXPLAINED,
    UNKNOWN,
    /** Read-only, or rolled back. */
    HARMLESS
  }

  private static final AtomicLong FAILED_COMMITS = new AtomicLong();

  final String name;
  final boolean savepoint;
  final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();

  /** Null if it is reactive: it is then the weak key of a map that holds this. */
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

  /** One that has ended, and that no manager ran. */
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

  /** Whether it is read-write, has begun and has not ended. */
  boolean isOpen() {
    Stage now = stage();
    return now == Stage.OPEN || now == Stage.ROLLING_BACK || now == Stage.COMMITTING;
  }

  boolean mayHaveWritten() {
    Stage now = stage();
    return now != Stage.HARMLESS && now != Stage.ROLLING_BACK;
  }

  /** A cancellation has reached it. If it begins all the same, it will say so. */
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

  /** A rollback that follows a failed commit proves nothing, and its own failure hides that. */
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

  /** Its place among all failed commits; 0 if it is none. */
  long failedAt() {
    return failedAt;
  }

  void failInCommit(Stage last) {
    failedAt = FAILED_COMMITS.incrementAndGet();
    end(last);
  }

  /** Settles a failed commit by the exception that came of it. */
  void explain(Throwable failure) {
    if (stage == Stage.UNEXPLAINED) {
      end(outcomeOf(failure));
    }
  }

  static Stage outcomeOf(Throwable failure) {
    return DatabaseFailures.provesRollback(failure) ? Stage.HARMLESS : Stage.UNKNOWN;
  }
}
