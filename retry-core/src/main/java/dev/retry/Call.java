package dev.retry;

import dev.retry.internal.Clock;
import dev.retry.internal.Log;
import dev.retry.internal.policy.Decision;
import dev.retry.internal.spi.AttemptCounts;
import dev.retry.internal.spi.Invoker;
import dev.retry.internal.time.Durations;
import dev.retry.internal.time.Shutdown;
import dev.retry.internal.time.Waiter;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The state of one call, and the effects of each decision: on the budget, the breaker and the
 * listeners. It never waits. The loops that extend it report what happened, and are told to wait so
 * long or that the call has ended. One thread at a time owns a call; only the methods on waiting
 * are for any thread.
 *
 * @param <A> the operation
 */
abstract class Call<A> extends History {

  /** The start time of a call that has had no need to read the clock. */
  static final long UNTIMED = Long.MIN_VALUE;

  final Source source;
  final Invoker<A> invoker;
  final A operation;
  final @Nullable Nest enclosing;

  private int attempts;
  private Map<String, Integer> caseCounts = Map.of();
  private @Nullable String id;
  private volatile @Nullable Ticket ticket;
  private volatile @Nullable Ending ending;
  private volatile long startTime;
  private volatile long waitEnd;

  Call(Source source, Invoker<A> invoker, A operation, @Nullable Nest enclosing, long startTime) {
    this.source = source;
    this.invoker = invoker;
    this.operation = operation;
    this.enclosing = enclosing;
    this.startTime = startTime;
  }

  /** Takes over from attempts that were made without this object. */
  final void resumeFrom(AttemptCounts tally, @Nullable String knownId) {
    attempts = tally.attempts();
    caseCounts = tally.cases();
    id = knownId;
  }

  final AttemptCounts tally() {
    return new AttemptCounts(attempts, caseCounts);
  }

  final int nextNumber() {
    return attempts == Integer.MAX_VALUE ? attempts : attempts + 1;
  }

  final synchronized String id() {
    if (id == null) {
      id = UUID.randomUUID().toString();
    }
    return id;
  }

  final @Nullable Ticket ticket() {
    return ticket;
  }

  // Before an attempt.

  /** Returns whether it may start. If not, the call has ended or needs a {@link #hold}. */
  final boolean begin(RunningAttempt next, boolean callerLeft) {
    Policy policy = next.policy;
    if (callerLeft || isWaitCut(policy)) {
      cutWait(callerLeft);
      return false;
    }
    Ending refusal = null;
    if (next.isRefused()) {
      refusal = Ending.CIRCUIT_OPEN;
    } else if (ticket != null && ticket.isRevoked()) {
      refusal = Ending.NO_BUDGET;
    } else if (ticket != null && !ticket.takeTurn(enclosing)) {
      return false;
    } else if (!next.isAdmitted()) {
      refusal = Ending.CIRCUIT_OPEN;
    }
    if (refusal != null) {
      finish(policy, refusal);
      return false;
    }
    start(next);
    return true;
  }

  final void start(RunningAttempt next) {
    attempts = next.number;
    if (ticket != null) {
      ticket.start();
    }
  }

  /** Returns false if the budget refuses the next retry. */
  final boolean askBudget(Policy policy) {
    if (policy.budget == null) {
      return true;
    }
    ticket = Ticket.request(policy.budget, policy);
    return ticket != null;
  }

  final void freeTurn() {
    Ticket granted = ticket;
    if (granted != null) {
      granted.freeTurn();
    }
  }

  /** The retry succeeded, or never ran. */
  final void refund() {
    if (ticket != null) {
      ticket.refund();
      ticket = null;
    }
  }

  /** The retry ran and did not succeed. */
  private void charge() {
    if (ticket != null) {
      ticket.charge();
      ticket = null;
    }
  }

  // After an attempt.

  /**
   * Acts on the end of an attempt. Returns the wait before the next one, or null after a success or
   * if the call {@link #hasEnded}.
   */
  final @Nullable Duration after(
      RunningAttempt attempt, @Nullable Predicate<@Nullable Object> accepted, boolean callerLeft) {
    Rejection rejection = attempt.failure == null ? Rejection.of(attempt.value, accepted) : null;
    if (attempt.failure == null && rejection == null) {
      succeeded(attempt);
      return null;
    }
    return failed(attempt, rejection, callerLeft);
  }

  final void succeeded(RunningAttempt attempt) {
    attempt.count(false);
    refund();
    attempt.policy.succeeded(attempts);
  }

  /** As {@link #after}, for an attempt that threw or whose value was rejected. */
  final @Nullable Duration failed(
      RunningAttempt attempt, @Nullable Rejection rejection, boolean callerLeft) {
    Throwable failure = attempt.failure;
    if (rejection != null && rejection.conditionFailure() != null) {
      discard(attempt.value);
      misbehaved(attempt, "the condition on the result threw", rejection.conditionFailure());
      return null;
    }
    if (failure == null) {
      addRejected(attempt.value);
    } else {
      addFailure(failure);
    }
    Policy policy = source.current();
    if (startTime == UNTIMED && source.isReplaceable()) {
      startTime = Clock.commonTime(policy.clock); // A time limit may yet be set.
    }
    Decision decision = decide(policy, new AttemptCounts(attempts - 1, caseCounts), attempt);
    caseCounts = decision.tally().cases();
    if (decision.outcome() == Outcome.CANCELLED || callerLeft || policy.isCancelled()) {
      attempt.forget();
    } else {
      attempt.count(decision.isRetriedKind());
    }
    charge();

    Ending stop = stopFor(policy, attempt, decision);
    if (stop == null) {
      stop = refusalToWait(policy, decision.delay(), callerLeft);
    }
    if (stop == null && attempt.watch != null) {
      attempt.watch.retrying();
    }
    return announce(policy, stop, decision.delay());
  }

  Decision decide(Policy policy, AttemptCounts before, RunningAttempt attempt) {
    return Decider.decide(policy, before, elapsed(policy), attempt.failure);
  }

  /** How the decision or the guard ends the call, if either does. */
  private @Nullable Ending stopFor(Policy policy, RunningAttempt attempt, Decision decision) {
    Throwable failure = attempt.failure;
    if (decision.mistake() != null) {
      return mistaken(policy, decision.reason(), decision.mistake());
    }
    if (failure != null && !decision.isRetriedKind()) {
      return Ending.by(Objects.requireNonNull(decision.outcome()), failure);
    }
    if (failure != null && isForbidden(policy, attempt, failure)) {
      return Ending.by(Outcome.HARD_STOP, failure);
    }
    return decision.outcome() == null ? null : Ending.limit(decision.outcome(), decision.reason());
  }

  private static boolean isForbidden(Policy policy, RunningAttempt attempt, Throwable failure) {
    try {
      return attempt.hasEmitted()
          || (attempt.watch != null && attempt.watch.forbids(failure, policy.host.afterCommit()));
    } catch (Throwable thrown) {
      Log.fault(Level.WARNING, policy.who() + " is not retried: its commits are unknown", thrown);
      return true;
    }
  }

  /** Why the wait that was decided on may not begin, if anything. */
  @Nullable Ending refusalToWait(Policy policy, Duration wait, boolean callerLeft) {
    if (policy.host.shutdown() != null) {
      waitEnd = System.nanoTime() + Durations.nanos(wait);
    }
    if (callerLeft || isCancelled(policy)) {
      return cancellation(policy, null);
    }
    if (policy.breaker != null && policy.breaker.isOpen()) {
      return Ending.CIRCUIT_OPEN;
    }
    return askBudget(policy) ? null : Ending.NO_BUDGET;
  }

  /** Ends the call because the operation or its condition broke the rules. */
  final void misbehaved(RunningAttempt attempt, String how, @Nullable Throwable thrown) {
    attempt.forget();
    charge();
    Ending stop = mistaken(attempt.policy, how, thrown);
    // The attempt threw nothing, so listeners hear of our error and not of an earlier failure.
    addFailure(Objects.requireNonNull(stop.thrown()));
    announce(attempt.policy, stop, Duration.ZERO);
  }

  /** Ends the call in the middle of an attempt whose result nobody wants any more. */
  final void abandoned(RunningAttempt attempt) {
    attempt.forget();
    charge();
    cancel(null);
  }

  private @Nullable Duration announce(Policy policy, @Nullable Ending stop, Duration delay) {
    if (stop == null || !stop.isLimit()) {
      closeResult();
    }
    Duration wait = stop == null ? delay : null;
    policy.listeners.onFailure(
        new FailedAttempt(policy.name, policy.method, attempts, lastFailure(), wait));
    if (stop != null) {
      finish(policy, stop);
    }
    return wait;
  }

  // While it waits.

  final long elapsed(Policy policy) {
    long start = startTime;
    return policy.giveUpAfter == null || start == UNTIMED
        ? 0
        : Math.max(0, Clock.commonTime(policy.clock) - start);
  }

  /** A virtual clock skips this wait, which is time for this call and those around it. */
  final void countWait(Clock clock, Duration wait) {
    if (clock instanceof Clock.Skipping) {
      age(clock, wait);
      for (RunningAttempt outer : Nest.around(enclosing)) {
        Call<?> call = outer.call;
        call.age(clock, wait);
      }
    }
  }

  private synchronized void age(Clock clock, Duration wait) {
    if (startTime != UNTIMED && source.current().clock == clock) {
      startTime = startTime - Durations.nanos(wait);
    }
  }

  /** Queues for a turn of the budget. The waiter is woken at the time limit. */
  final void hold(Waiter waiter, Runnable onTurn) {
    Objects.requireNonNull(ticket).hold(timeLeft(source.current()), waiter, onTurn);
  }

  final @Nullable Duration timeLeft(Policy policy) {
    return policy.giveUpAfter == null ? null : policy.giveUpAfter.minusNanos(elapsed(policy));
  }

  /** Whether the call has to end in place of its next attempt. */
  final boolean isWaitCut(Policy policy) {
    return isCancelled(policy) || (attempts > 0 && (policy.off || isTooLate(policy)));
  }

  final boolean isTooLate(Policy policy) {
    Ticket granted = ticket;
    return (granted != null && granted.isOverdue())
        || Decider.isTooLate(policy, elapsed(policy), Duration.ZERO);
  }

  private boolean isCancelled(Policy policy) {
    return policy.isCancelled() || isShutDown(policy);
  }

  private boolean isShutDown(Policy policy) {
    Shutdown shutdown = policy.host.shutdown();
    if (shutdown == null || attempts == 0 || !shutdown.hasBegun()) {
      return false;
    }
    Ticket granted = ticket;
    return shutdown.cancels(granted != null && granted.wasHeld() ? System.nanoTime() : waitEnd);
  }

  /** Whether a running attempt may as well stop. */
  boolean isUnwanted() {
    Ending how = ending;
    return source.current().isCancelled() || (how != null && how.outcome() == Outcome.CANCELLED);
  }

  /** Has the waiter woken whenever {@link #isWaitCut} may have changed by another's doing. */
  final void watch(Waiter waiter) {
    Policy policy = source.current();
    Shutdown shutdown = policy.host.shutdown();
    if (policy.cancellation != null) {
      policy.cancellation.add(waiter);
    }
    if (shutdown != null) {
      shutdown.add(waiter);
    }
  }

  final void unwatch(Waiter waiter) {
    Policy policy = source.current();
    Shutdown shutdown = policy.host.shutdown();
    if (policy.cancellation != null) {
      policy.cancellation.remove(waiter);
    }
    if (shutdown != null) {
      shutdown.remove(waiter);
    }
  }

  // The end.

  /** Ends the call for the reason that {@link #isWaitCut} has found. */
  final void cutWait(boolean callerLeft) {
    Policy policy = source.current();
    if (callerLeft || isCancelled(policy)) {
      cancel(null);
    } else {
      finish(policy, isTooLate(policy) ? Ending.NO_TIME : Ending.NO_ATTEMPTS);
    }
  }

  final void cancel(@Nullable Throwable executorFailure) {
    Policy policy = source.current();
    finish(policy, cancellation(policy, executorFailure));
  }

  @SuppressWarnings("ReferenceEquality")
  final void finish(Policy policy, Ending how) {
    refund();
    ending = how;
    if (how == Ending.CIRCUIT_OPEN) {
      policy.host.refused();
    }
    policy.listeners.onFinish(
        new FinishedCall(policy.name, policy.method, how.outcome(), attempts, lastFailure()));
  }

  /** Whether it has ended without a value. */
  final boolean hasEnded() {
    return ending != null;
  }

  final Ending ending() {
    return Objects.requireNonNull(ending);
  }

  /** The limit's exception, or the one that ended the call in another way. */
  @SuppressWarnings("ReferenceEquality")
  final Throwable endedWith() {
    Ending how = ending();
    if (how.thrown() != null) {
      return how.thrown();
    }
    String message = describe(source.current(), "gave up") + ": " + how.reason();
    Throwable limit =
        withEarlier(
            how == Ending.CIRCUIT_OPEN
                ? new CircuitOpenException(message, attempts, this, source.current().breaker)
                : new RetryLimitExceededException(message, how.outcome(), attempts, this));
    ending = new Ending(how.outcome(), how.reason(), limit, true);
    return limit;
  }

  /** What the caller of the ended call gets, if no fallback answers. */
  final Throwable failure() {
    Throwable last = lastFailure();
    return last != null && ending().isLimit() && source.current().rethrowLast ? last : endedWith();
  }

  /** The fallback that answers the ended call, if any. */
  final Invoker.@Nullable Recovery recovery() {
    if (!ending().answerable() || !invoker.hasFallback()) {
      return null;
    }
    var limit = ending().isLimit() ? (RetryLimitExceededException) endedWith() : null;
    Invoker.Recovery recovery = invoker.recovery(operation, limit, lastFailure());
    if (recovery != null && !recovery.getsLimit()) {
      closeResult();
    }
    return recovery;
  }

  private Ending mistaken(Policy policy, String what, @Nullable Throwable thrown) {
    return Ending.error(
        Outcome.HARD_STOP, mistake(describe(policy, "stopped") + ": " + what, thrown));
  }

  private Ending cancellation(Policy policy, @Nullable Throwable executorFailure) {
    String message = describe(policy, "was cancelled");
    Shutdown shutdown = policy.host.shutdown();
    if (executorFailure != null) {
      message += ": the executor rejected the next one";
    } else if (shutdown != null && shutdown.hasBegun()) {
      message += ": the application is shutting down";
    }
    if (shutdown != null && isShutDown(policy)) {
      shutdown.countEnded();
    }
    var thrown = new RetryCancelledException(message, lastFailure());
    if (executorFailure != null) {
      thrown.addSuppressed(executorFailure);
    }
    return Ending.error(Outcome.CANCELLED, thrown);
  }

  private String describe(Policy policy, String verb) {
    return policy.who()
        + " "
        + verb
        + " after "
        + attempts
        + (attempts == 1 ? " attempt" : " attempts");
  }
}
