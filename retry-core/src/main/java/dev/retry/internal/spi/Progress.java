package dev.retry.internal.spi;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What the core needs to know of a stored call for its next step.
 *
 * @param elapsed the time since the first attempt began, without the time that the call was held
 * @param lastFailure stands in for the failure of the previous attempt, which may have happened in
 *     another process. A fallback is chosen by it if the call ends without another attempt
 * @param interruptedByUs whether the durable module has interrupted the attempt. If so, the rules
 *     on commits hold for it
 */
public record Progress(
    String callId,
    @Nullable String key,
    AttemptCounts tally,
    Duration elapsed,
    @Nullable Throwable lastFailure,
    BooleanSupplier interruptedByUs) {

  /** The progress of a call that has no key. */
  public Progress(String callId, AttemptCounts tally, Duration elapsed) {
    this(callId, null, tally, elapsed, null, () -> false);
  }
}
