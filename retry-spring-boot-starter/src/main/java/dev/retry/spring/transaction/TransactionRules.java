package dev.retry.spring.transaction;

import dev.retry.AttemptTimeoutException;
import dev.retry.internal.spi.AfterCommit;
import dev.retry.spring.transaction.ObservedTransaction.Stage;
import org.jspecify.annotations.Nullable;

/** Decides whether one failed attempt may be repeated, from what its transactions did. */
final class TransactionRules {

  private final AttemptWatch watch;
  private final TransactionGuard guard;
  private final @Nullable DeclaredTransaction method;
  private final Throwable failure;

  /**
   * What the method threw. After a timeout that is not the failure itself, but the exception that
   * the timeout suppressed.
   */
  private final Throwable thrown;

  private final @Nullable ObservedTransaction own;
  private final @Nullable ObservedTransaction written;
  private final CommitStops.@Nullable Stop inner;
  private @Nullable String repeated;
  private boolean inferred;
  private @Nullable String reason;

  TransactionRules(AttemptWatch watch, Throwable failure) {
    this.watch = watch;
    this.failure = failure;
    guard = watch.guard;
    method = guard.declaration;

    thrown =
        failure instanceof AttemptTimeoutException && failure.getSuppressed().length > 0
            ? failure.getSuppressed()[0]
            : failure;
    own = watch.own();
    if (own != null) {
      own.explain(thrown);
    }
    written = watch.written(thrown);
    CommitStops.Stop stop = CommitStops.since(watch.stopsBefore, failure);
    inner = stop != null ? stop : CommitStops.since(watch.stopsBefore, thrown);
  }

  boolean forbids(AfterCommit afterCommit) {
    reason = whyForbidden(afterCommit);
    return reason != null;
  }

  /** Why {@link #forbids} said yes, and the cure. Null if it did not. */
  @Nullable String reason() {
    return reason;
  }

  private @Nullable String whyForbidden(AfterCommit afterCommit) {
    CallersTransaction joined = joined(watch.callers());
    boolean insideOwn = joined != null && method != null && method.owns(joined);
    if (insideOwn) {
      guard.tell(Hazard.ADVICE_ORDER);
    }
    if (joined != null
        && (joined.rollbackOnly() || (method != null && DatabaseFailures.dooms(thrown)))) {
      if (method != null && !insideOwn) {
        guard.tell(Hazard.CALLERS_TRANSACTION);
      }
      return (insideOwn ? Hazard.ADVICE_ORDER : Hazard.CALLERS_TRANSACTION).reason();
    }
    if (afterCommit == AfterCommit.RETRY) {
      return null;
    }
    Hazard hazard = joined == null ? ownHazard() : null;
    if (hazard != null) {
      guard.tell(hazard);
      CommitStops.add(failure, hazard == Hazard.COMMITTED);
      return hazard.reason();
    }
    if (inner != null && inner.certain()) {
      CommitStops.add(failure, true);
      return "a retried call inside it stopped because a transaction had committed, so a retry would write twice. If the work is idempotent, set after-commit: retry.";
    }
    String other = otherCommit();
    String kept = keptByCaller(joined != null ? joined : joined(watch.onThread));
    if (afterCommit == AfterCommit.WARN) {
      repeated = other != null || insideOwn ? other : kept;
      return null;
    }
    if (other != null) {
      CommitStops.add(failure, written != null && written.stage() == Stage.COMMITTED);
    }
    String stays = other != null ? other : kept;
    return stays == null
        ? null
        : stays
            + ", and after-commit is stop. Move that write out of the retried method, or if it is safe to repeat, set after-commit: retry.";
  }

  void retrying() {
    if (repeated != null) {
      guard.tell(Hazard.REPEATS_WRITES, repeated);
    } else if (inferred) {
      guard.tell(Hazard.INFERRED);
    }
  }

  /**
   * Returns the caller's transaction if the attempt ran in it, and null if the attempt suspended
   * it.
   */
  private @Nullable CallersTransaction joined(@Nullable CallersTransaction callers) {
    if (callers == null || (own != null && !own.savepoint)) {
      return null;
    }
    return method == null || !method.setsAside(callers) ? callers : null;
  }

  private @Nullable Hazard ownHazard() {
    if (own == null) {
      return inferredHazard();
    }
    return switch (own.stage()) {
      case BEGINNING, HARMLESS -> null;
      case OPEN -> Hazard.STILL_OPEN;
      case ROLLING_BACK -> watch.timedOut ? Hazard.STILL_OPEN : null;
      case COMMITTING -> watch.timedOut ? Hazard.STILL_OPEN : Hazard.COMMITTED;
      case COMMITTED -> Hazard.COMMITTED;
      case UNEXPLAINED, UNKNOWN -> Hazard.UNKNOWN_OUTCOME;
    };
  }

  private @Nullable Hazard inferredHazard() {
    // A manager that takes no listener is dealt with in otherCommit.
    boolean mayBeUnseen =
        guard.transactions.unobservableManager() == null
            || (watch.channel != null && watch.channel.isReactive());
    if (!mayBeUnseen || method == null || !method.begins() || !method.writes()) {
      return null;
    }
    inferred = true;
    if (failure instanceof AttemptTimeoutException) {
      return Hazard.STILL_OPEN;
    }
    if (DatabaseFailures.aroseAfterCommit(thrown)) {
      return Hazard.COMMITTED;
    }
    if (DatabaseFailures.isFromCompletion(thrown)) {
      return DatabaseFailures.provesRollback(thrown) ? null : Hazard.UNKNOWN_OUTCOME;
    }
    return method.rollsBackOn(thrown) ? null : Hazard.COMMITTED;
  }

  private @Nullable String otherCommit() {
    if (written != null) {
      return describe(written.name)
          + (written.stage() == Stage.COMMITTED ? " committed" : " may have committed")
          + " during the failed attempt";
    }
    if (inner != null) {
      return "the transaction of a retried call further in may have committed";
    }
    String unobservable = guard.transactions.unobservableManager();
    return unobservable == null
        ? null
        : "the transaction manager "
            + unobservable
            + " takes no listener and may have committed unseen";
  }

  private @Nullable String keptByCaller(@Nullable CallersTransaction joined) {
    if (joined == null || method == null || !method.writes()) {
      return null;
    }
    // A reactive manager reports no savepoint, so its rollback is inferred from the rules.
    boolean undone =
        own != null
            ? !own.mayHaveWritten()
            : method.nests() && !method.owns(joined) && method.rollsBackOn(thrown);
    return undone
        ? null
        : "it joined " + describe(joined.name()) + ", which keeps what the failed attempt wrote";
  }

  private static String describe(@Nullable String name) {
    return name == null || name.isEmpty()
        ? "a transaction without a name (as from a TransactionTemplate)"
        : "the transaction " + name;
  }
}
