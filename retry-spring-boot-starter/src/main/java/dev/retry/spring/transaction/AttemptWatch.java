package dev.retry.spring.transaction;

import dev.retry.internal.spi.AfterCommit;
import dev.retry.internal.spi.Channel;
import dev.retry.internal.spi.Guard;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Records what the transaction managers do during one attempt, and has a failure judged by that.
 */
final class AttemptWatch implements Guard.Watch {

  final TransactionGuard guard;
  final @Nullable Channel channel;

  /** The value of {@link CommitStops#count} when the attempt began. */
  final int stopsBefore;

  /** The watch with which a blocking attempt began. Null for an asynchronous attempt. */
  final @Nullable SharedWatch replaced;

  private volatile @Nullable AttemptTransactions seen;

  /**
   * The transaction that may be the method's own: the first with the method's name, or else the
   * first of all.
   */
  private volatile @Nullable ObservedTransaction candidate;

  /** The thread-bound transaction around the call. A reactive call can be inside one too. */
  volatile @Nullable CallersTransaction onThread;

  volatile boolean timedOut;
  private boolean hasExited;
  private @Nullable TransactionRules rules;

  /** Watches an asynchronous attempt. */
  AttemptWatch(TransactionGuard guard, Channel channel) {
    this.guard = guard;
    this.channel = channel;
    stopsBefore = CommitStops.count();
    replaced = null;
  }

  /** Takes over a blocking attempt that now has something to record. */
  AttemptWatch(SharedWatch shared) {
    guard = shared.guard;
    channel = null;
    stopsBefore = shared.stopsBefore;
    replaced = shared;
  }

  @Override
  public void enter() {
    ThreadWatches.enter(this);
  }

  @Override
  public void exit() {
    ThreadWatches.exit(this);
    if (channel != null && !hasExited) {
      hasExited = true;
      // The failure may come later and on another thread, so the caller's transaction is noted now.
      onThread = CallersTransaction.onThisThread();
    }
  }

  @Override
  public Guard.Watch keep() {
    onThread = CallersTransaction.onThisThread();
    return this;
  }

  synchronized AttemptTransactions seen() {
    AttemptTransactions known = seen;
    if (known == null) {
      known = new AttemptTransactions();
      seen = known;
    }
    return known;
  }

  /** As {@link AttemptTransactions#written}. */
  @Nullable ObservedTransaction written(Throwable thrown) {
    AttemptTransactions known = seen;
    return known == null ? null : known.written(thrown, timedOut);
  }

  /** Records a transaction that began in this attempt, and not in an attempt nested in it. */
  void began(ObservedTransaction transaction) {
    DeclaredTransaction declaration = guard.declaration;
    ObservedTransaction earlier = candidate;
    if (declaration != null
        && (earlier == null
            || (!declaration.fits(earlier.name) && declaration.fits(transaction.name)))) {
      candidate = transaction;
    }
  }

  /**
   * Returns the transaction or savepoint that was begun for the method itself, or null. If advice
   * must have begun one, it is the first that began. Its name is only needed to tell it from a
   * transaction that other advice began earlier.
   */
  @Nullable ObservedTransaction own() {
    DeclaredTransaction declaration = guard.declaration;
    ObservedTransaction first = candidate;
    if (declaration == null || first == null) {
      return null;
    }
    CallersTransaction callers = callers();
    boolean own =
        declaration.fits(first.name)
            ? !declaration.leavesItToOverload()
            : declaration.begins() && (callers == null || declaration.setsAside(callers));
    return own ? first : null;
  }

  @Nullable CallersTransaction callers() {
    return channel != null && channel.isReactive() ? CallersTransaction.of(channel) : onThread;
  }

  @Override
  public @Nullable CompletionStage<?> unfinished() {
    timedOut = true;
    // Only the method's own transaction is given up. That of a method it called may be beyond the
    // cancellation's reach, as it is behind cache() or a future's next stage.
    ObservedTransaction first = candidate;
    if (first != null
        && first.stage() == ObservedTransaction.Stage.BEGINNING
        && first.equals(own())) {
      first.abandon();
    }
    return seen().unfinished();
  }

  @Override
  public boolean forbids(Throwable failure, AfterCommit afterCommit) {
    rules = new TransactionRules(this, failure);
    return rules.forbids(afterCommit);
  }

  @Override
  public @Nullable String reason() {
    return rules == null ? null : rules.reason();
  }

  @Override
  public void retrying() {
    if (rules != null) {
      rules.retrying();
    }
    if (channel == null && JpaResources.isOpenInView()) {
      guard.tell(Hazard.OPEN_IN_VIEW);
    }
  }
}
