package dev.retry.internal;

import dev.retry.Attempt;
import dev.retry.AttemptTimeoutException;
import dev.retry.Cancellation;
import dev.retry.FailedAttempt;
import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.Retry;
import dev.retry.RetryCancelledException;
import dev.retry.RetryLimitExceededException;
import dev.retry.internal.call.FailureHistory;
import dev.retry.internal.call.RetryEngine;
import dev.retry.internal.call.RunningAttempt;
import dev.retry.internal.limit.Circuit;
import dev.retry.internal.policy.CallIdentity;
import dev.retry.internal.time.Waiter;
import java.lang.invoke.MethodHandles;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lets the engine make and open the API's objects, whose constructors and fields are not public.
 * The one implementation lies in the package {@code dev.retry}.
 */
public abstract class ApiAccess {

  private static @Nullable ApiAccess installed;

  protected ApiAccess() {}

  /** The class {@link Attempt} calls this when it is initialized. */
  protected static void install(ApiAccess access) {
    installed = access;
  }

  public static ApiAccess get() {
    ApiAccess access = installed;
    return access != null ? access : load();
  }

  private static ApiAccess load() {
    try {
      MethodHandles.lookup().ensureInitialized(Attempt.class);
    } catch (IllegalAccessException impossible) {
      throw new AssertionError("Attempt is a public class", impossible);
    }
    return Objects.requireNonNull(installed);
  }

  public abstract Retry retry(RetryEngine engine);

  public abstract Attempt attempt(RunningAttempt running);

  public abstract FailedAttempt failedAttempt(
      CallIdentity call, int attempt, @Nullable Throwable failure, @Nullable Duration wait);

  public abstract FinishedCall finishedCall(
      CallIdentity call, Outcome outcome, int attempts, @Nullable Throwable failure, String reason);

  /** Why a call reached a limit, such as "the circuit is open". It is empty for other endings. */
  public abstract String reasonOf(FinishedCall call);

  public abstract RetryLimitExceededException limitExceeded(
      String message, Outcome outcome, int attempts, FailureHistory history);

  public abstract RetryLimitExceededException circuitOpen(
      String message, int attempts, FailureHistory history, @Nullable Circuit circuit);

  /** Whether the exception says that this circuit kept a call from making any attempt. */
  public abstract boolean isRefusalBy(Throwable failure, Circuit circuit);

  public abstract RetryCancelledException cancelled(
      String message, @Nullable Throwable lastFailure);

  public abstract AttemptTimeoutException timedOut(String message);

  /** Has the waiter woken when the cancellation fires. */
  public abstract void addWaiter(Cancellation cancellation, Waiter waiter);

  public abstract void removeWaiter(Cancellation cancellation, Waiter waiter);
}
