package dev.retry.spring.transaction;

import dev.retry.internal.spi.AfterCommit;
import dev.retry.internal.spi.Channel;
import dev.retry.internal.spi.Guard;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Collects what the managers do during one attempt. A call that succeeds allocates only this. */
final class AttemptWatch implements Guard.Watch {

  final TransactionGuard guard;
  final @Nullable Channel channel;
  final int stopsBefore = CommitStops.count();

  private @Nullable AttemptTransactions seen;

  /** The first to bear the method's name, or failing that the first of all. */
  private volatile @Nullable ObservedTransaction candidate;

  /** The blocking transaction around the call, even if that is reactive. */
  volatile @Nullable CallersTransaction onThread;

  volatile boolean timedOut;
  private boolean called;
  private @Nullable TransactionRules verdict;

  AttemptWatch(TransactionGuard guard, @Nullable Channel channel) {
    this.guard = guard;
    this.channel = channel;
  }

  @Override
  public void enter() {
    ThreadWatches.enter(this);
  }

  @Override
  public void exit() {
    ThreadWatches.exit(this);
    if (channel != null && !called) {
      called = true;
      onThread = CallersTransaction.onThisThread(); // The failure may come later and elsewhere.
    }
  }

  @Override
  public Guard.Watch keep() {
    onThread = CallersTransaction.onThisThread();
    return this;
  }

  synchronized AttemptTransactions seen() {
    if (seen == null) {
      seen = new AttemptTransactions();
    }
    return seen;
  }

  /** It began under this attempt, and under none further in. */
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
   * The transaction or savepoint that was begun for the method itself. Where advice must have begun
   * one, it is the first: a name only tells it from that of other advice, which came earlier.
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
    // A callee's may be out of the cancellation's reach, as behind cache() or a future's next
    // stage.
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
    verdict = new TransactionRules(this, failure);
    return verdict.forbids(afterCommit);
  }

  public @Nullable String reason() {
    return verdict == null ? null : verdict.reason();
  }

  @Override
  public void retrying() {
    if (verdict != null) {
      verdict.retrying();
    }
    if (channel == null && JpaResources.isOpenInView()) {
      guard.tell(Hazard.OPEN_IN_VIEW);
    }
  }
}
