package dev.retry.internal.spi;

import org.jspecify.annotations.Nullable;

/** The result of one asynchronous attempt or fallback, as a {@link Channel} reports it. */
public interface PendingResult {

  /** The key under which a reactive context hands {@link #nest} to the calls further in. */
  String NEST = "dev.retry.nest";

  /**
   * It has ended: with a value, or with a failure if that is not null. Only the first word counts.
   * A value that comes after a timeout is closed.
   *
   * @return false if nobody wants it any more
   */
  boolean settle(@Nullable Object value, @Nullable Throwable failure);

  /**
   * An element is about to reach the caller, so no attempt may follow.
   *
   * @return false if it comes too late, and must be dropped
   */
  boolean emit(@Nullable Object element);

  /** A value will never reach the caller. If a timeout is why, it is closed. */
  void drop(@Nullable Object value);

  boolean hasTimeout();

  /** Nothing follows the attempt until the result has been run. Only from within observe. */
  Runnable delayDecision();

  /** How to cancel it. That runs at once if it has timed out or the caller has left. */
  void onCancel(Runnable cancel);

  /** Runs a later step of the attempt, such as a request, under its guard. */
  void watching(Runnable step);

  /** What calls further in need to know of this attempt; null if nothing. */
  @Nullable Object nest();
}
