package dev.retry.internal.spi;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the core needs to know of a stored call for its next step.
 *
 * @param elapsed the time since the first attempt began, without the time that the call was held
 * @param untilDeadline how long from now an attempt may still start, or null without a deadline
 * @param lastAttempt whether a failure of this attempt ends the call, because the call has no
 *     deadline and no other limit
 * @param lastFailure makes a stand-in for the failure of the previous attempt, which may have
 *     happened in another process. A fallback is chosen by it if the call ends without an attempt
 * @param interruptedByUs whether the durable module has interrupted the attempt. If so, the rules
 *     on commits hold for it
 */
public record StoredCallProgress(
    String callId,
    @Nullable String key,
    AttemptCounts tally,
    Duration elapsed,
    @Nullable Duration untilDeadline,
    boolean lastAttempt,
    Supplier<@Nullable Throwable> lastFailure,
    BooleanSupplier interruptedByUs) {

  /** The progress of a call that has no key and no deadline. */
  public StoredCallProgress(String callId, AttemptCounts tally, Duration elapsed) {
    this(callId, null, tally, elapsed, null, false, () -> null, () -> false);
  }
}
