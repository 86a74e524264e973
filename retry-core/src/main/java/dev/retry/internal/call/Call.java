package dev.retry.internal.call;

import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.RetryCancelledException;
import dev.retry.RetryLimitExceededException;
import dev.retry.internal.ApiAccess;
import dev.retry.internal.Clock;
import dev.retry.internal.limit.Hold;
import dev.retry.internal.policy.CallIdentity;
import dev.retry.internal.policy.Decider;
import dev.retry.internal.policy.Decision;
import dev.retry.internal.policy.Policy;
import dev.retry.internal.spi.AttemptCounts;
import dev.retry.internal.spi.Invoker;
import dev.retry.internal.time.Durations;
import dev.retry.internal.time.Shutdown;
import dev.retry.internal.time.Waiter;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The state of one call, and the effects of each decision on its {@link Admission} and on the
 * listeners. It never waits. The loops that extend it report what happened, and are told how long
 * to wait or that the call has ended.
 *
 * <p>One thread at a time owns a call. Only the methods under "While the call waits" are for any
 * thread.
 *
 * @param <A> the operation
 */
abstract class Call<A> extends FailureHistory {

  /** The start time of a call that has had no need to read the clock. */
  static final long UNTIMED = Long.MIN_VALUE;

  final RetryEngine engine;
  final Invoker<A> invoker;
  final A operation;
  final @Nullable EnclosingAttempt enclosing;

  private int attempts;
  private Map<String, Integer> caseCounts = Map.of();

  /** Null until the call has a key or an id. */
  private volatile @Nullable CallIdentity identity;

  private volatile @Nullable Admission admission;
  private volatile @Nullable Ending ending;
  private volatile long startTime;
  private volatile long waitEnd;

  Call(
      RetryEngine engine,
      Invoker<A> invoker,
      A operation,
      @Nullable EnclosingAttempt enclosing,
      long startTime) {
    this.engine = engine;
    this.invoker = invoker;
    this.operation = operation;
    this.enclosing = enclosing;
    this.startTime = startTime;
  }

  /** The time at which a call begins. The clock is only read if a time limit needs it. */
  static long startTime(Policy policy) {
    return policy.giveUpAfter == null ? UNTIMED : Clock.commonTime(policy.clock);
  }

  /** Sets the key and the id, either of which may be null, before the call goes on. */
  final void identify(@Nullable String key, @Nullable String id) {
    if (key != null || id != null) {
      Policy policy = engine.current();
      identity = new CallIdentity(policy.name, policy.method, key, id);
    }
  }

  /** Takes over from attempts that were made without this object. */
  final void resumeFrom(AttemptCounts counts) {
    attempts = counts.attempts();
    caseCounts = counts.cases();
  }

  final AttemptCounts counts() {
    return new AttemptCounts(attempts, caseCounts);
  }

  final int nextNumber() {
    return attempts == Integer.MAX_VALUE ? attempts : attempts + 1;
  }

  final synchronized CallIdentity identity() {
    CallIdentity known = identity;
    if (known == null) {
      Policy policy = engine.current();
      known = new CallIdentity(policy.name, policy.method, null, null);
      identity = known;
    }
    return known;
  }

  private CallIdentity identityForListeners(Policy policy) {
    CallIdentity known = identity != null ? identity : policy.sharedIdentity();
    return known != null ? known : identity();
  }

  final @Nullable Admission admission() {
    return admission;
  }

  /** The call's admission, which is made now if a limit applies. Returns null if none does. */
  final @Nullable Admission admissionUnder(Policy policy) {
    Admission known = admission;
    if (known == null && ApplicableLimits.limitAnything(policy, engine.dependencies)) {
      CallIdentity keyed = identity;
      known = new Admission(engine.dependencies, keyed == null ? null : keyed.key(), enclosing);
      admission = known;
    }
    return known;
  }

  // Before an attempt.

  /**
   * Returns whether the attempt may start. If it may not, the call has ended or has to {@link
   * #queue}. {@code callerLeft} is true if the thread was interrupted or the caller has abandoned
   * the call.
   */
  final boolean tryToAdmit(RunningAttempt next, boolean callerLeft) {
    Policy policy = next.policy;
    if (callerLeft || isWaitCut(policy)) {
      cutWait(callerLeft);
      return false;
    }
    Admission limits = admissionUnder(policy);
    Hold.Reason refusal = limits == null ? null : limits.ask(policy, this);
    if (limits == null || refusal == null) {
      start(next);
      return true;
    }
    if (!limits.mustWait(refusal)) {
      finish(policy, Ending.refused(refusal));
    }
    return false;
  }

  final void start(RunningAttempt next) {
    attempts = next.number;
  }

  // After an attempt.

  /**
   * Acts on the end of an attempt. Returns the wait before the next one, or null after a success or
   * if the call {@link #hasEnded}.
   */
  final @Nullable Duration after(
      RunningAttempt attempt, @Nullable Predicate<@Nullable Object> accepted) {
    Rejection rejection = attempt.failure == null ? Rejection.of(attempt.value, accepted) : null;
    if (attempt.failure == null && rejection == null) {
      succeeded(attempt);
      return null;
    }
    return failed(attempt, rejection);
  }

  final void succeeded(RunningAttempt attempt) {
    Policy policy = attempt.policy;
    Admission limits = admission;
    if (limits != null) {
      limits.succeeded(policy);
    }
    if (attempts == 1 && identity == null) {
      policy.reportFirstSuccess(null);
    } else {
      report(policy, finished(policy, Outcome.SUCCESS, null, ""));
    }
  }

  /** As {@link #after}, for an attempt that threw or whose value was rejected. */
  final @Nullable Duration failed(RunningAttempt attempt, @Nullable Rejection rejection) {
    boolean callerLeft = hasCallerLeft();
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
    Policy policy = engine.current();
    if (startTime == UNTIMED && engine.isReplaceable()) {
      startTime = Clock.commonTime(policy.clock); // An override may yet set a time limit.
    }
    Decision decision = decide(policy, new AttemptCounts(attempts - 1, caseCounts), attempt);
    caseCounts = decision.tally().cases();
    Admission limits = admissionUnder(policy);
    if (limits != null) {
      // The pause must begin before the place is freed, or the next attempt would slip through.
      if (failure != null) {
        limits.shareRequestedWait(policy, failure);
      }
      if (callerLeft || isCancellation(decision) || policy.isCancelled()) {
        limits.cancelled(policy);
      } else {
        limits.failed(policy, decision.isRetriedKind(), failure);
      }
    }

    Ending stop = stopFor(policy, attempt, decision);
    if (stop == null) {
      stop = refusalToWait(policy, decision.delay(), callerLeft);
    }
    if (stop == null && attempt.watch != null) {
      attempt.watch.retrying();
    }
    return announce(policy, stop, decision.delay());
  }

  /** Whether the caller's thread was interrupted, or the caller has abandoned the call. */
  abstract boolean hasCallerLeft();

  Decision decide(Policy policy, AttemptCounts before, RunningAttempt attempt) {
    return Decider.decide(policy, before, elapsed(policy), attempt.failure);
  }

  /** Whether the attempt was cancelled, so that its failure says nothing about the dependency. */
  boolean isCancellation(Decision decision) {
    return decision.outcome() == Outcome.CANCELLED;
  }

  /** Returns the ending that the decision or the guard demands, or null if both allow a retry. */
  private @Nullable Ending stopFor(Policy policy, RunningAttempt attempt, Decision decision) {
    Throwable failure = attempt.failure;
    if (decision.mistake() != null) {
      return mistaken(policy, decision.reason(), decision.mistake());
    }
    if (failure != null && !decision.isRetriedKind()) {
      return Ending.by(Objects.requireNonNull(decision.outcome()), "", failure);
    }
    String veto = failure == null ? null : attempt.vetoOfRetry(failure, policy);
    if (failure != null && veto != null) {
      return Ending.by(Outcome.HARD_STOP, veto, failure);
    }
    return decision.outcome() == null ? null : Ending.limit(decision.outcome(), decision.reason());
  }

  /**
   * Asks the admission to grant the retry before its wait begins. Returns the ending if the call is
   * cancelled or a limit refuses, and otherwise null.
   */
  @Nullable Ending refusalToWait(Policy policy, Duration wait, boolean callerLeft) {
    if (policy.shutdown != null) {
      waitEnd = wait.isZero() && !policy.shutdown.hasBegun() ? UNTIMED : endOf(wait);
    }
    if (callerLeft || isCancelled(policy)) {
      return cancellation(policy, null);
    }
    Admission limits = admission;
    Hold.Reason refusal = limits == null ? null : limits.askToRetry(policy, wait, timeLeft(policy));
    return refusal == null ? null : Ending.refused(refusal);
  }

  private static long endOf(Duration wait) {
    return System.nanoTime() + Durations.nanos(wait);
  }

  /** Ends the call because the operation or its condition broke the rules. */
  final void misbehaved(RunningAttempt attempt, String how, @Nullable Throwable thrown) {
    attemptWasCancelled(attempt);
    Ending stop = mistaken(attempt.policy, how, thrown);
    // The attempt threw nothing, so listeners hear of our error and not of an earlier failure.
    addFailure(Objects.requireNonNull(stop.thrown()));
    announce(attempt.policy, stop, Duration.ZERO);
  }

  /** Ends the call at an attempt that nobody wants any more, or for which no timer can be set. */
  final void abandoned(RunningAttempt attempt, @Nullable Throwable timerFailure) {
    attemptWasCancelled(attempt);
    cancel(timerFailure);
  }

  private void attemptWasCancelled(RunningAttempt attempt) {
    Admission limits = admission;
    if (limits != null) {
      limits.cancelled(attempt.policy);
    }
  }

  private @Nullable Duration announce(Policy policy, @Nullable Ending stop, Duration delay) {
    if (stop == null || !stop.isLimit()) {
      closeResult();
    }
    Duration wait = stop == null ? delay : null;
    CallIdentity call = identityForListeners(policy);
    policy
        .listeners()
        .onFailure(ApiAccess.get().failedAttempt(call, attempts, lastFailure(), wait));
    if (stop != null) {
      finish(policy, stop);
    }
    return wait;
  }

  // While the call waits.

  final long elapsed(Policy policy) {
    long start = startTime;
    return policy.giveUpAfter == null || start == UNTIMED
        ? 0
        : Math.max(0, Clock.commonTime(policy.clock) - start);
  }

  /** A wait that a virtual clock skips counts as time for this call and for those around it. */
  final void countWait(Clock clock, Duration wait) {
    if (clock instanceof Clock.Skipping) {
      age(clock, wait);
      EnclosingAttempt.callsAround(enclosing).forEach(outer -> outer.age(clock, wait));
    }
  }

  private synchronized void age(Clock clock, Duration wait) {
    if (startTime != UNTIMED && engine.current().clock == clock) {
      startTime = startTime - Durations.nanos(wait);
    }
  }

  /**
   * Joins the admission's queue and returns at once. {@code askAgain} runs once, when the admission
   * may have a new answer.
   */
  final void queue(Waiter waiter, Runnable askAgain) {
    Objects.requireNonNull(admission)
        .whenWorthAskingAgain(timeLeft(engine.current()), waiter, askAgain);
  }

  /** What is left of {@code give-up-after}, or null if there is no such limit. */
  final @Nullable Duration timeLeft(Policy policy) {
    return policy.giveUpAfter == null ? null : policy.giveUpAfter.minusNanos(elapsed(policy));
  }

  /** Whether the call has to end in place of its next attempt. */
  final boolean isWaitCut(Policy policy) {
    return isCancelled(policy)
        || (attempts > 0 && policy.off)
        || (hasWaited() && isTooLate(policy));
  }

  private boolean hasWaited() {
    return attempts > 0 || hasQueued();
  }

  private boolean hasQueued() {
    Admission limits = admission;
    return limits != null && limits.hasQueued();
  }

  final boolean isTooLate(Policy policy) {
    Admission limits = admission;
    return (limits != null && limits.isOverdue())
        || Decider.isTooLate(policy, elapsed(policy), Duration.ZERO);
  }

  private boolean isCancelled(Policy policy) {
    return policy.isCancelled() || isShutDown(policy);
  }

  /** Shutdown ends waits, and never refuses a first attempt that can start at once. */
  private boolean isShutDown(Policy policy) {
    Shutdown shutdown = policy.shutdown;
    if (shutdown == null || !shutdown.hasBegun() || !hasWaited()) {
      return false;
    }
    return shutdown.cancels(hasQueued() || waitEnd == UNTIMED ? System.nanoTime() : waitEnd);
  }

  /**
   * Whether the call has been cancelled, so that nobody needs the result of its running attempt.
   */
  boolean isUnwanted() {
    Ending how = ending;
    return engine.current().isCancelled() || (how != null && how.outcome() == Outcome.CANCELLED);
  }

  /** Has the waiter woken whenever another thread may have changed {@link #isWaitCut}. */
  final void addWaiter(Waiter waiter) {
    Policy policy = engine.current();
    if (policy.cancellation != null) {
      ApiAccess.get().addWaiter(policy.cancellation, waiter);
    }
    if (policy.shutdown != null) {
      policy.shutdown.add(waiter);
    }
  }

  final void removeWaiter(Waiter waiter) {
    Policy policy = engine.current();
    if (policy.cancellation != null) {
      ApiAccess.get().removeWaiter(policy.cancellation, waiter);
    }
    if (policy.shutdown != null) {
      policy.shutdown.remove(waiter);
    }
  }

  // The end.

  /** Ends the call for the reason that {@link #isWaitCut} has found. */
  final void cutWait(boolean callerLeft) {
    Policy policy = engine.current();
    Admission limits = admission;
    Hold.Reason queuedFor = limits == null ? null : limits.queuedFor();
    if (callerLeft || isCancelled(policy)) {
      cancel(null);
    } else if (!isTooLate(policy)) {
      finish(policy, Ending.NO_ATTEMPTS);
    } else {
      finish(policy, queuedFor == null ? Ending.NO_TIME : Ending.refused(queuedFor));
    }
  }

  final void cancel(@Nullable Throwable executorFailure) {
    Policy policy = engine.current();
    finish(policy, cancellation(policy, executorFailure));
  }

  final void finish(Policy policy, Ending how) {
    closeAdmission();
    ending = how;
    if (how.refusedByCircuit()) {
      policy.onRefusal.run();
    }
    report(
        policy, finished(policy, how.outcome(), lastFailure(), how.isLimit() ? how.reason() : ""));
  }

  /** Gives back whatever the call still holds. Only the first call of this has an effect. */
  final void closeAdmission() {
    Admission limits = admission;
    if (limits != null) {
      limits.close();
    }
  }

  private FinishedCall finished(
      Policy policy, Outcome outcome, @Nullable Throwable failure, String reason) {
    return ApiAccess.get()
        .finishedCall(identityForListeners(policy), outcome, attempts, failure, reason);
  }

  /** Tells the listeners that the call has ended. */
  void report(Policy policy, FinishedCall call) {
    policy.listeners().onFinish(call);
  }

  /** Whether the call has ended without a value. */
  final boolean hasEnded() {
    return ending != null;
  }

  final Ending ending() {
    return Objects.requireNonNull(ending);
  }

  /** The exception of the limit, or the exception that ended the call in another way. */
  final Throwable endedWith() {
    Ending how = ending();
    if (how.thrown() != null) {
      return how.thrown();
    }
    String message = describe(engine.current(), "gave up") + ": " + how.reason();
    Admission limits = admission;
    Throwable limit =
        withEarlier(
            how.refusedByCircuit() && limits != null
                ? ApiAccess.get().circuitOpen(message, attempts, this, limits.circuit())
                : ApiAccess.get().limitExceeded(message, how.outcome(), attempts, this));
    ending = how.with(limit);
    return limit;
  }

  /** What the caller of the ended call gets, if no fallback answers. */
  final Throwable failure() {
    Throwable last = lastFailure();
    return last != null && ending().isLimit() && engine.current().rethrowLast ? last : endedWith();
  }

  /** The fallback that answers the ended call, or null if none does. */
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
        Outcome.HARD_STOP, what, mistake(describe(policy, "stopped") + ": " + what, thrown));
  }

  private Ending cancellation(Policy policy, @Nullable Throwable executorFailure) {
    String message = describe(policy, "was cancelled");
    Shutdown shutdown = policy.shutdown;
    if (executorFailure != null) {
      message += ": the executor rejected the next one";
    } else if (shutdown != null && shutdown.hasBegun()) {
      message += ": the application is shutting down";
    }
    if (shutdown != null && isShutDown(policy)) {
      shutdown.countEnded();
    }
    RetryCancelledException thrown = ApiAccess.get().cancelled(message, lastFailure());
    if (executorFailure != null) {
      thrown.addSuppressed(executorFailure);
    }
    return Ending.error(Outcome.CANCELLED, "", thrown);
  }

  private String describe(Policy policy, String verb) {
    String count = attempts + (attempts == 1 ? " attempt" : " attempts");
    return policy.who() + " " + verb + " after " + count;
  }
}
