package dev.retry;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An attempt that threw or whose value was rejected, and what happens next. */
public final class FailedAttempt {

  private final String name;
  private final @Nullable String method;
  private final int attempt;
  private final @Nullable Throwable failure;
  private final @Nullable Duration wait;

  FailedAttempt(
      String name,
      @Nullable String method,
      int attempt,
      @Nullable Throwable failure,
      @Nullable Duration wait) {
    this.name = name;
    this.method = method;
    this.attempt = attempt;
    this.failure = failure;
    this.wait = wait;
  }

  /** The name of the {@link Retry}. */
  public String name() {
    return name;
  }

  /** The annotated method, as {@code Class.method}; null for any other call. */
  public @Nullable String method() {
    return method;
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

  @Override
  public String toString() {
    return name + ": attempt " + attempt + " failed" + (wait == null ? "" : ", next in " + wait);
  }
}
