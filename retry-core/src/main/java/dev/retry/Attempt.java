package dev.retry;

import dev.retry.internal.call.RunningAttempt;
import java.time.Duration;
import java.util.Optional;

/**
 * The attempt that is running, as {@link Retry#callWithAttempt} shows it to the operation. Any
 * thread may ask it.
 *
 * <pre>{@code
 * retry.callWithAttempt(attempt -> gateway.charge(order, attempt.callId()));
 * }</pre>
 */
public final class Attempt {

  static {
    PackageAccess.install();
  }

  private final RunningAttempt running;

  Attempt(RunningAttempt running) {
    this.running = running;
  }

  /** 1 on the first call. */
  public int number() {
    return running.number();
  }

  /**
   * Whether the call has been cancelled meanwhile or this attempt has timed out, so that a long
   * operation can stop early.
   */
  public boolean isCancelled() {
    return running.isCancelled();
  }

  /** What is left of the attempt's timeout, to pass on to a client; empty if it has none. */
  public Optional<Duration> timeLeft() {
    return running.timeLeft();
  }

  /** A UUID that is the same in every attempt of this call, and so fit for an idempotency key. */
  public String callId() {
    return running.callId();
  }

  @Override
  public String toString() {
    return "attempt " + number();
  }
}
