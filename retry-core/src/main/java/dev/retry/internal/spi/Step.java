package dev.retry.internal.spi;

import dev.retry.Outcome;
import dev.retry.internal.Engine;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What became of a stored call in one {@link Engine#step}. Listeners have been told. */
public sealed interface Step {

  /** It succeeded, or its fallback returned. */
  record Done() implements Step {}

  /** The attempt failed, and the next is due after the delay. */
  record Again(AttemptCounts tally, Duration delay, Throwable failure) implements Step {}

  /**
   * No attempt was counted: retries are off, the budget has no token or turn, the circuit is open,
   * or the application is shutting down.
   */
  record PutOff() implements Step {}

  /**
   * A limit or a hard stop that no fallback answered.
   *
   * @param failure the fallback's if that threw, else the attempt's; null if no attempt was made
   */
  record Dead(AttemptCounts tally, Outcome outcome, @Nullable Throwable failure) implements Step {}
}
