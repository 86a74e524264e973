package dev.retry;

import dev.retry.internal.limit.Limits;
import dev.retry.internal.limit.TokenBucket;
import dev.retry.internal.policy.ArgumentChecks;

/**
 * Limits the retries that all calls sharing it may waste, so that an outage does not multiply the
 * load on a service that is down. First attempts are free and never refused.
 *
 * <pre>{@code
 * Retry retry = Retry.builder(strategy).budget(RetryBudget.of(0.1)).build();
 * }</pre>
 *
 * <p>The balance starts full. A retry needs one token, and costs it if it fails. Every successful
 * call earns {@code ratio} tokens, and every second earns 0.1. Retries that are under way are
 * bounded too: there are {@code maxTokens} turns, and a retry that finds none is held until one is
 * free. Calls that share a budget should share a clock.
 */
public final class RetryBudget {

  private static final int MOST_TOKENS = 100_000_000;

  final TokenBucket bucket;

  private RetryBudget(double ratio, int maxTokens) {
    ArgumentChecks.require(ratio > 0 && ratio <= 1, "ratio", "above 0 and at most 1", ratio);
    ArgumentChecks.require(
        maxTokens >= 1 && maxTokens <= MOST_TOKENS,
        "maxTokens",
        "between 1 and " + MOST_TOKENS,
        maxTokens);
    this.bucket = new TokenBucket(new Limits.Budget(ratio, maxTokens));
  }

  /** A budget of 10 tokens. With a ratio of 0.1, ten successes pay for one failed retry. */
  public static RetryBudget of(double ratio) {
    return of(ratio, 10);
  }

  /**
   * A budget of another size.
   *
   * @param ratio above 0 and at most 1
   * @param maxTokens how many failed retries a full budget pays for
   */
  public static RetryBudget of(double ratio, int maxTokens) {
    return new RetryBudget(ratio, maxTokens);
  }

  @Override
  public String toString() {
    return "RetryBudget.of("
        + bucket.settings().ratio()
        + ", "
        + bucket.settings().maxTokens()
        + ")";
  }
}
