package dev.retry.spring.transaction;

import dev.retry.spring.transaction.ObservedTransaction.Stage;
import java.util.List;

/**
 * Lets code that runs inside an attempt tell the retry what no transaction manager can. It comes
 * from {@link Transactions#currentAttempt}. Outside any attempt, it ignores what it is told.
 */
public final class CommitReporter {

  /** The watch over the attempt itself comes first, then those over the attempts around it. */
  private final List<AttemptWatch> watches;

  CommitReporter(List<AttemptWatch> watches) {
    this.watches = watches;
  }

  /**
   * Records a commit that no transaction manager made.
   *
   * @param what the method that wrote, for messages
   */
  public void committed(String what) {
    record(new ObservedTransaction(what, Stage.COMMITTED));
  }

  /** Records a commit that no transaction manager made, and that the database did not answer. */
  public void mayHaveCommitted(String what) {
    record(new ObservedTransaction(what, Stage.UNKNOWN));
  }

  /**
   * Records proof that the method's own transaction was not applied, so that the attempt may be
   * retried. It only matters if the commit failed with an unknown outcome.
   *
   * @param failure what the attempt is about to throw
   */
  public void ownCommitWasNotApplied(Throwable failure) {
    ObservedTransaction own = watches.isEmpty() ? null : watches.get(0).own();
    if (own != null) {
      own.explain(failure);
      if (own.stage() == Stage.UNKNOWN) {
        own.end(Stage.HARMLESS);
      }
    }
  }

  void record(ObservedTransaction transaction) {
    for (AttemptWatch watch : watches) {
      watch.seen().add(transaction);
    }
  }
}
