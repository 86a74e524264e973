package dev.retry.internal.call;

import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.internal.Clock;
import dev.retry.internal.limit.Hold;
import dev.retry.internal.policy.Causes;
import dev.retry.internal.policy.Decider;
import dev.retry.internal.policy.Decision;
import dev.retry.internal.policy.FailureKinds;
import dev.retry.internal.policy.Policy;
import dev.retry.internal.spi.AttemptCounts;
import dev.retry.internal.spi.Invoker;
import dev.retry.internal.spi.StepResult;
import dev.retry.internal.spi.StoredCallProgress;
import dev.retry.internal.time.Durations;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One step of a call that is kept in a table between its attempts. It never waits: where another
 * call would be refused or queued, this one is held, and stays in its table.
 */
final class StoredCall<A> extends Call<A> {

  private static final String DEADLINE = "its deadline has passed";

  private final StoredCallProgress progress;
  private final long began = System.nanoTime();

  /** Whether the attempt was interrupted or died, so that no filter judges its failure. */
  private boolean wasCutShort;

  /** Tells the listeners of the call's end. That waits until the end has been written down. */
  private Runnable report = () -> {};

  StoredCall(RetryEngine engine, Invoker<A> invoker, A operation, StoredCallProgress progress) {
    super(
        engine,
        invoker,
        operation,
        null,
        Clock.commonTime(engine.clock()) - Durations.nanos(progress.elapsed()));
    this.progress = progress;
    identify(progress.key(), progress.callId());
    resumeFrom(progress.tally());
  }

  StepResult step() {
    try {
      return attemptIfAdmitted(engine.current());
    } finally {
      closeAdmission();
    }
  }

  private StepResult attemptIfAdmitted(Policy policy) {
    var attempt = new RunningAttempt(this, policy, nextNumber());
    boolean isRetry = attempt.number > 1;
    if (isShuttingDown(policy)) {
      return held(Hold.Reason.SHUTDOWN);
    }
    if (isRetry && policy.off) {
      return held(Hold.Reason.RETRIES_OFF);
    }
    if (isRetry && isTooLate(policy)) {
      return endWithoutAttempt(Ending.NO_TIME);
    }
    Admission limits = admissionUnder(policy);
    Hold.Reason refusal = limits == null ? null : limits.askWithoutWaiting(policy, isRetry);
    if (refusal != null) {
      return held(refusal);
    }
    start(attempt);
    attempt.invokeBlocking(invoker, operation);
    boolean interrupted = Thread.interrupted(); // The result still has to be stored.
    Throwable failure = attempt.failure;
    wasCutShort =
        failure != null
            && (interrupted
                || progress.interruptedByUs().getAsBoolean()
                || FailureKinds.cancels(failure))
            && !Causes.any(failure, FailureKinds::isHopeless);
    if (!wasCutShort || failure == null) {
      return conclude(attempt);
    }
    if (!isShuttingDown(policy) && !progress.interruptedByUs().getAsBoolean()) {
      attempt.watch = null; // Somebody else's cancellation is retried, whatever was committed.
    } else if (isShuttingDown(policy) && attempt.vetoOfRetry(failure, policy) == null) {
      if (attempt.watch != null) {
        attempt.watch.retrying();
      }
      if (limits != null) {
        limits.cancelled(policy);
      }
      return held(Hold.Reason.SHUTDOWN);
    }
    return conclude(attempt);
  }

  StepResult lost(Throwable why) {
    var attempt = new RunningAttempt(this, engine.current(), nextNumber());
    start(attempt);
    attempt.failure = why;
    wasCutShort = true;
    try {
      return conclude(attempt);
    } finally {
      closeAdmission();
    }
  }

  StepResult expire() {
    return endWithoutAttempt(Ending.limit(Outcome.TIME_EXHAUSTED, DEADLINE));
  }

  private StepResult endWithoutAttempt(Ending how) {
    Throwable previous = progress.lastFailure().get();
    if (previous != null) {
      addFailure(previous);
    }
    finish(engine.current(), how);
    return end(null);
  }

  private static StepResult held(Hold.Reason reason) {
    return new StepResult.Held(Hold.of(reason));
  }

  private static boolean isShuttingDown(Policy policy) {
    return policy.shutdown != null && policy.shutdown.hasBegun();
  }

  private StepResult conclude(RunningAttempt attempt) {
    Duration wait = after(attempt, null);
    if (wait == null) {
      return hasEnded()
          ? end(attempt.failure)
          : new StepResult.Done(counts(), Outcome.SUCCESS, null, report);
    }
    Throwable failure = Objects.requireNonNull(attempt.failure);
    warnIfWaitIsShortened(engine.current(), failure);
    return new StepResult.Again(counts(), wait, failure);
  }

  private static void warnIfWaitIsShortened(Policy policy, Throwable failure) {
    if (!policy.shortensRetryAfter || policy.warnings.shortenedWait.get()) {
      return;
    }
    Duration asked = Decider.requestedWaitOrNull(policy, failure);
    if (asked != null
        && asked.compareTo(policy.maxRetryAfter) > 0
        && policy.warnings.shortenedWait.compareAndSet(false, true)) {
      policy.log.accept(
          Level.WARNING,
          ("A server asked a stored call of %s to wait %s (Retry-After). The call waits %sh, and"
                  + " then tries again. To change that limit, set max-retry-after on the strategy.")
              .formatted(policy.who(), Durations.text(asked), policy.maxRetryAfter.toHours()));
    }
  }

  /**
   * Decides as if retries were on, and then applies the deadline. Switching retries off in an
   * incident must not turn the backlog into dead letters, so that switch only holds the next step.
   */
  @Override
  Decision decide(Policy policy, AttemptCounts before, RunningAttempt attempt) {
    Policy on = policy.off ? policy.edited(List.of(copy -> copy.off = false)) : policy;
    Decision decision =
        Decider.decide(on, before, elapsed(policy), wasCutShort ? null : attempt.failure);
    if (decision.outcome() != null) {
      return decision;
    }
    if (progress.lastAttempt()) {
      return stop(
          decision,
          Outcome.ATTEMPTS_EXHAUSTED,
          "it has no deadline and no other limit, so it got one more attempt");
    }
    Duration left = progress.untilDeadline();
    return left != null
            && left.minusNanos(System.nanoTime() - began).compareTo(decision.delay()) < 0
        ? stop(decision, Outcome.TIME_EXHAUSTED, "its next attempt would start after its deadline")
        : decision;
  }

  private static Decision stop(Decision instead, Outcome outcome, String reason) {
    return new Decision(instead.tally(), Duration.ZERO, outcome, reason, null);
  }

  /** Nobody waits for a stored call. */
  @Override
  boolean hasCallerLeft() {
    return false;
  }

  @Override
  boolean isCancellation(Decision decision) {
    return wasCutShort;
  }

  /** The budget and the circuit are asked when the wait is over. */
  @Override
  @Nullable Ending refusalToWait(Policy policy, Duration wait, boolean callerLeft) {
    return null;
  }

  @Override
  void report(Policy policy, FinishedCall call) {
    report = () -> policy.listeners().onFinish(call);
  }

  /** Lets the fallback answer. The failure is that of this step's attempt, if it made one. */
  private StepResult end(@Nullable Throwable failure) {
    Ending how = ending();
    Throwable fallbackFailure = null;
    Invoker.Recovery recovery = recovery();
    if (recovery != null) {
      try {
        recovery.recover();
        return new StepResult.Done(counts(), how.outcome(), failure, report);
      } catch (Throwable thrown) {
        fallbackFailure = keeping(endedWith(), thrown);
      }
    }
    String reason = how.reason().isEmpty() ? "its failure is not one to retry" : how.reason();
    boolean committed =
        how.outcome() == Outcome.HARD_STOP && how.answerable() && !how.reason().isEmpty();
    return new StepResult.Dead(
        counts(), how.outcome(), reason, committed, failure, fallbackFailure, report);
  }
}
