package dev.retry;

import dev.retry.internal.ApiAccess;
import dev.retry.internal.call.FailureHistory;
import dev.retry.internal.call.RetryEngine;
import dev.retry.internal.call.RunningAttempt;
import dev.retry.internal.limit.Circuit;
import dev.retry.internal.policy.CallIdentity;
import dev.retry.internal.time.Waiter;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Gives the engine, which lies in other packages, the constructors that users must not call. */
final class PackageAccess extends ApiAccess {

  private PackageAccess() {}

  static void install() {
    install(new PackageAccess());
  }

  @Override
  public Retry retry(RetryEngine engine) {
    return new Retry(engine);
  }

  @Override
  public Attempt attempt(RunningAttempt running) {
    return new Attempt(running);
  }

  @Override
  public FailedAttempt failedAttempt(
      CallIdentity call, int attempt, @Nullable Throwable failure, @Nullable Duration wait) {
    return new FailedAttempt(call, attempt, failure, wait);
  }

  @Override
  public FinishedCall finishedCall(
      CallIdentity call,
      Outcome outcome,
      int attempts,
      @Nullable Throwable failure,
      String reason) {
    return new FinishedCall(call, outcome, attempts, failure, reason);
  }

  @Override
  public String reasonOf(FinishedCall call) {
    return call.reason();
  }

  @Override
  public RetryLimitExceededException limitExceeded(
      String message, Outcome outcome, int attempts, FailureHistory history) {
    return new RetryLimitExceededException(message, outcome, attempts, history);
  }

  @Override
  public RetryLimitExceededException circuitOpen(
      String message, int attempts, FailureHistory history, @Nullable Circuit circuit) {
    return new CircuitOpenException(message, attempts, history, circuit);
  }

  @Override
  public boolean isRefusalBy(Throwable failure, Circuit circuit) {
    return failure instanceof CircuitOpenException open && open.isRefusalBy(circuit);
  }

  @Override
  public RetryCancelledException cancelled(String message, @Nullable Throwable lastFailure) {
    return new RetryCancelledException(message, lastFailure);
  }

  @Override
  public AttemptTimeoutException timedOut(String message) {
    return new AttemptTimeoutException(message);
  }

  @Override
  public void addWaiter(Cancellation cancellation, Waiter waiter) {
    cancellation.add(waiter);
  }

  @Override
  public void removeWaiter(Cancellation cancellation, Waiter waiter) {
    cancellation.remove(waiter);
  }
}
