package dev.retry;

import dev.retry.internal.policy.CallIdentity;
import org.jspecify.annotations.Nullable;

/** A call that has ended, in any way. */
public final class FinishedCall {

  private final CallIdentity call;
  private final Outcome outcome;
  private final int attempts;
  private final @Nullable Throwable failure;
  private final String reason;

  FinishedCall(
      CallIdentity call,
      Outcome outcome,
      int attempts,
      @Nullable Throwable failure,
      String reason) {
    this.call = call;
    this.outcome = outcome;
    this.attempts = attempts;
    this.failure = failure;
    this.reason = reason;
  }

  /** The name of the {@link Retry}. */
  public String name() {
    return call.name();
  }

  /** The annotated method, as {@code Class.method}; null for any other call. */
  public @Nullable String method() {
    return call.method();
  }

  /** How the call ended. */
  public Outcome outcome() {
    return outcome;
  }

  /**
   * How often the operation was called; 0 if it was cancelled or refused before the first attempt.
   */
  public int attempts() {
    return attempts;
  }

  /** The operation's last failure; null after a success or a rejected value, or with no attempt. */
  public @Nullable Throwable failure() {
    return failure;
  }

  /** The key of the call, or null if it has none. Only the Spring Boot starter gives calls keys. */
  public @Nullable String key() {
    return call.key();
  }

  /** The id of the call: the UUID that {@link Attempt#callId()} gives in each of its attempts. */
  public String callId() {
    return call.id();
  }

  String reason() {
    return reason;
  }

  @Override
  public String toString() {
    return name() + ": " + outcome + " at attempt " + attempts;
  }
}
