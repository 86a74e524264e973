package dev.retry.internal.limit;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings that protect a strategy's dependencies. They are plain values; each key has a state
 * of its own under them, in a {@link Dependency}.
 *
 * @param budget null if there is no budget
 * @param breaker null if there is no circuit breaker
 * @param forcedOpen whether every attempt is refused, with no probe
 * @param maxConcurrent the attempts of one key that may run at once, or {@link #UNLIMITED}
 * @param shareRetryAfter whether a wait that the server asks of one call pauses the others
 * @param maxQueueTime the longest that one attempt waits for a place or for the end of a pause
 */
public record Limits(
    @Nullable Budget budget,
    @Nullable Breaker breaker,
    boolean forcedOpen,
    int maxConcurrent,
    boolean shareRetryAfter,
    Duration maxQueueTime) {

  public static final int UNLIMITED = Integer.MAX_VALUE;

  public static final Limits NONE =
      new Limits(null, null, false, UNLIMITED, false, Duration.ofSeconds(30));

  /** The values of {@code budget} and {@code budget-tokens}. */
  public record Budget(double ratio, int maxTokens) {}

  /** The values of {@code circuit-breaker}, {@code circuit-window} and {@code circuit-open-for}. */
  public record Breaker(double failureRate, int window, Duration openFor) {}

  /** Whether attempts have to pass a {@link Places} queue. */
  public boolean hasQueue() {
    return maxConcurrent != UNLIMITED || shareRetryAfter;
  }

  /**
   * Whether even a first attempt can be refused or delayed while the circuit, if any, is closed.
   */
  public boolean limitsFirstAttempts() {
    return forcedOpen || hasQueue();
  }
}
