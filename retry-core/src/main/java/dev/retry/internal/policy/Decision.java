package dev.retry.internal.policy;

import dev.retry.Outcome;
import dev.retry.internal.spi.AttemptCounts;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What follows a failure: wait so long, or stop with an outcome.
 *
 * @param tally the counts, including this failure
 * @param delay zero if the call stops
 * @param outcome null if the call goes on
 * @param reason why the call stops, for a message
 * @param mistake what the user's strategy or predicate threw, if that is why the call stops
 */
public record Decision(
    AttemptCounts tally,
    Duration delay,
    @Nullable Outcome outcome,
    String reason,
    @Nullable Throwable mistake) {

  /** Whether the failure is of a kind that is retried, although a limit may end the call. */
  public boolean isRetriedKind() {
    return outcome != Outcome.HARD_STOP && outcome != Outcome.CANCELLED;
  }
}
