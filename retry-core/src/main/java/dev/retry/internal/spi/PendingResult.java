package dev.retry.internal.spi;

import org.jspecify.annotations.Nullable;

/** The result of one asynchronous attempt or fallback, as a {@link Channel} reports it. */
public interface PendingResult {

  /** The key under which a reactive context hands {@link #enclosingAttempt} to nested calls. */
  String ENCLOSING_ATTEMPT = "dev.retry.nest";

  /**
   * The attempt has ended with a value, or with a failure if that is not null. Only the first call
   * of this counts. A value that comes after a timeout is closed.
   *
   * @return false if nobody wants the result any more
   */
  boolean settle(@Nullable Object value, @Nullable Throwable failure);

  /**
   * An element is about to reach the caller, so no attempt may follow.
   *
   * @return false if the element comes too late, and must be dropped
   */
  boolean emit(@Nullable Object element);

  /** A value will never reach the caller. If a timeout is the reason, the value is closed. */
  void drop(@Nullable Object value);

  boolean hasTimeout();

  /**
   * Holds back whatever follows the attempt until the returned task has run. Call this only from
   * within {@link Channel#observe}.
   */
  Runnable delayDecision();

  /**
   * Sets the task that cancels the attempt. The task runs at once if the attempt has already timed
   * out or the caller has left.
   */
  void onCancel(Runnable cancel);

  /** Runs a later step of the attempt, such as a request, under its guard. */
  void watching(Runnable step);

  /** What nested calls need to know of this attempt, or null if they need nothing. */
  @Nullable Object enclosingAttempt();
}
