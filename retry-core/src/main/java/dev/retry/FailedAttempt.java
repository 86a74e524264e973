package dev.retry;

import dev.retry.internal.policy.CallIdentity;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An attempt that threw or whose value was rejected, and what happens next. */
public final class FailedAttempt {

  private final CallIdentity call;
  private final int attempt;
  private final @Nullable Throwable failure;
  private final @Nullable Duration wait;

  FailedAttempt(
      CallIdentity call, int attempt, @Nullable Throwable failure, @Nullable Duration wait) {
    this.call = call;
    this.attempt = attempt;
    this.failure = failure;
    this.wait = wait;
  }

  /** The name of the {@link Retry}. */
  public String name() {
    return call.name();
  }

  /** The annotated method, as {@code Class.method}; null for any other call. */
  public @Nullable String method() {
    return call.method();
  }

  /** 1 for the first attempt. */
  public int attempt() {
    return attempt;
  }

  /** What the operation threw; null for a rejected value. */
  public @Nullable Throwable failure() {
    return failure;
  }

  /** Whether another attempt is planned. A cancellation during the wait can still prevent it. */
  public boolean willRetry() {
    return wait != null;
  }

  /** The wait before the next attempt; zero when none follows. */
  public Duration nextDelay() {
    return wait == null ? Duration.ZERO : wait;
  }

  /** The key of the call, or null if it has none. Only the Spring Boot starter gives calls keys. */
  public @Nullable String key() {
    return call.key();
  }

  /** The id of the call: the UUID that {@link Attempt#callId()} gives in each of its attempts. */
  public String callId() {
    return call.id();
  }

  @Override
  public String toString() {
    return name() + ": attempt " + attempt + " failed" + (wait == null ? "" : ", next in " + wait);
  }
}
