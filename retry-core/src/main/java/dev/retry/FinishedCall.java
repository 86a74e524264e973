package dev.retry;

import org.jspecify.annotations.Nullable;

/** A call that has ended, in any way. */
public final class FinishedCall {

  private final String name;
  private final @Nullable String method;
  private final Outcome outcome;
  private final int attempts;
  private final @Nullable Throwable failure;

  FinishedCall(
      String name,
      @Nullable String method,
      Outcome outcome,
      int attempts,
      @Nullable Throwable failure) {
    this.name = name;
    this.method = method;
    this.outcome = outcome;
    this.attempts = attempts;
    this.failure = failure;
  }

  /** The name of the {@link Retry}. */
  public String name() {
    return name;
  }

  /** The annotated method, as {@code Class.method}; null for any other call. */
  public @Nullable String method() {
    return method;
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

  @Override
  public String toString() {
    return name + ": " + outcome + " at attempt " + attempts;
  }
}
