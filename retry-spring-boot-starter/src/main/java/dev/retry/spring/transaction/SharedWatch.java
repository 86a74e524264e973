package dev.retry.spring.transaction;

import dev.retry.internal.spi.AfterCommit;
import dev.retry.internal.spi.Guard;

/**
 * Watches any number of one method's blocking attempts, for as long as there is nothing to record.
 * An attempt gets an {@link AttemptWatch} of its own only when it begins a transaction or fails, so
 * a call that simply succeeds allocates nothing.
 */
final class SharedWatch implements Guard.Watch {

  final TransactionGuard guard;

  /** The value of {@link CommitStops#count} when the attempts began. */
  final int stopsBefore;

  SharedWatch(TransactionGuard guard, int stopsBefore) {
    this.guard = guard;
    this.stopsBefore = stopsBefore;
  }

  @Override
  public void enter() {
    ThreadWatches.enter(this);
  }

  @Override
  public void exit() {
    ThreadWatches.exit(this);
  }

  @Override
  public Guard.Watch keep() {
    return ThreadWatches.replace(this).keep();
  }

  @Override
  public boolean forbids(Throwable failure, AfterCommit afterCommit) {
    throw new IllegalStateException("A failed attempt is judged by the watch that keep() returns");
  }
}
