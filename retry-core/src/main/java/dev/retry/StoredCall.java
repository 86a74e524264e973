package dev.retry;

import dev.retry.internal.Clock;
import dev.retry.internal.policy.Causes;
import dev.retry.internal.policy.Decision;
import dev.retry.internal.policy.FailureKinds;
import dev.retry.internal.spi.AttemptCounts;
import dev.retry.internal.spi.Invoker;
import dev.retry.internal.spi.Progress;
import dev.retry.internal.spi.Step;
import dev.retry.internal.time.Durations;
import dev.retry.internal.time.Shutdown;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One step of a call that is kept elsewhere between its attempts. It never waits: where another
 * call would be refused or held, this one is put off.
 */
final class StoredCall<A> extends Call<A> {

  /** The failure is retried whatever it is, and whatever the attempt committed. */
  private boolean lost;

  StoredCall(Source source, Invoker<A> invoker, A operation, Progress progress) {
    super(
        source,
        invoker,
        operation,
        null,
        Clock.commonTime(source.clock()) - Durations.nanos(progress.elapsed()));
    resumeFrom(progress.tally(), progress.callId());
  }

  Step step() {
    Policy policy = source.current();
    var attempt = new RunningAttempt(this, policy, nextNumber());
    boolean isRetry = attempt.number > 1;
    if (isShuttingDown(policy) || (isRetry && policy.off)) {
      return new Step.PutOff();
    }
    if (isRetry && isTooLate(policy)) {
      finish(policy, Ending.NO_TIME);
      return end();
    }
    if ((isRetry && !hasTokenAndTurn(policy)) || !attempt.isAdmitted()) {
      refund();
      return new Step.PutOff();
    }
    start(attempt);
    attempt.beginBlocking();
    attempt.invoke(invoker, operation);
    attempt.endBlocking();
    boolean interrupted = Thread.interrupted(); // The result still has to be stored.
    Throwable failure = attempt.failure;
    lost =
        failure != null
            && (interrupted || FailureKinds.cancels(failure))
            && !Causes.any(failure, FailureKinds::isHopeless);
    if (lost) {
      attempt.forget();
      attempt.watch = null;
    }
    if (lost && isShuttingDown(policy)) {
      refund();
      return new Step.PutOff();
    }
    return conclude(attempt);
  }

  Step lost(Throwable why) {
    var attempt = new RunningAttempt(this, source.current(), nextNumber());
    start(attempt);
    attempt.failure = why;
    lost = true;
    return conclude(attempt);
  }

  private boolean hasTokenAndTurn(Policy policy) {
    if (!askBudget(policy)) {
      return false;
    }
    Ticket granted = ticket();
    return granted == null || granted.takeTurn(null);
  }

  private static boolean isShuttingDown(Policy policy) {
    Shutdown shutdown = policy.host.shutdown();
    return shutdown != null && shutdown.hasBegun();
  }

  private Step conclude(RunningAttempt attempt) {
    Duration wait = after(attempt, null, false);
    if (wait != null) {
      return new Step.Again(tally(), wait, Objects.requireNonNull(attempt.failure));
    }
    return hasEnded() ? end() : new Step.Done();
  }

  /** A switch for an incident must not kill the backlog, so it only puts the next step off. */
  @Override
  Decision decide(Policy policy, AttemptCounts before, RunningAttempt attempt) {
    Policy on = policy.off ? policy.edited(List.of(copy -> copy.off = false)) : policy;
    return Decider.decide(on, before, elapsed(policy), lost ? null : attempt.failure);
  }

  /** The budget and the breaker are asked when the wait is over. */
  @Override
  @Nullable Ending refusalToWait(Policy policy, Duration wait, boolean callerLeft) {
    return null;
  }

  private Step end() {
    Invoker.Recovery recovery = recovery();
    if (recovery == null) {
      return new Step.Dead(tally(), ending().outcome(), lastFailure());
    }
    try {
      recovery.recover();
      return new Step.Done();
    } catch (Throwable thrown) {
      return new Step.Dead(tally(), ending().outcome(), keeping(endedWith(), thrown));
    }
  }
}
