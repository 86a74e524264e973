package dev.retry;

import dev.retry.internal.Clock;
import java.util.concurrent.atomic.AtomicLong;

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

  /** The unit of account is the nanosecond: a token is what ten seconds earn. */
  private static final long TOKEN = 10_000_000_000L;

  private static final int MOST_TOKENS = 100_000_000;
  private static final long FULL = Long.MIN_VALUE;

  /** What a retry has been told. */
  enum Grant {
    REFUSED,
    ON_CREDIT,
    PREPAID
  }

  private final long reward;
  private final long capacity;
  private final Turns turns;

  /** When time alone will have filled the budget. Balance and time in one word need no lock. */
  private final AtomicLong fullAt = new AtomicLong(FULL);

  private RetryBudget(double ratio, int maxTokens) {
    Arguments.require(ratio > 0 && ratio <= 1, "ratio", "above 0 and at most 1", ratio);
    Arguments.require(
        maxTokens >= 1 && maxTokens <= MOST_TOKENS,
        "maxTokens",
        "between 1 and " + MOST_TOKENS,
        maxTokens);
    this.reward = Math.round(ratio * TOKEN);
    this.capacity = maxTokens * TOKEN;
    this.turns = new Turns(maxTokens);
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

  Grant request(Clock clock) {
    while (true) {
      long state = fullAt.get();
      long now = clock.nanoTime();
      long balance = balance(state, now);
      if (balance < TOKEN) {
        return Grant.REFUSED;
      }
      if (balance >= capacity / 2) {
        return Grant.ON_CREDIT;
      }
      // Paying first means that only a few callers probe a service that is recovering.
      if (fullAt.compareAndSet(state, state(balance - TOKEN, now))) {
        return Grant.PREPAID;
      }
    }
  }

  void charge(Clock clock) {
    add(-TOKEN, clock);
  }

  void refund(Clock clock) {
    add(TOKEN, clock);
  }

  void reward(Clock clock) {
    if (fullAt.get() != FULL) {
      add(reward, clock);
    }
    turns.free();
  }

  boolean isSpent(Clock clock) {
    return balance(fullAt.get(), clock.nanoTime()) < TOKEN;
  }

  Turns turns() {
    return turns;
  }

  double tokens(Clock clock) {
    return (double) balance(fullAt.get(), clock.nanoTime()) / TOKEN;
  }

  private void add(long amount, Clock clock) {
    fullAt.updateAndGet(
        state -> {
          // Read after the state, so that it is no older than the time that the state was made at.
          long now = clock.nanoTime();
          return state(Math.max(0, balance(state, now) + amount), now);
        });
  }

  private long balance(long state, long now) {
    return state == FULL ? capacity : capacity - Math.max(0, Math.min(state - now, capacity));
  }

  private long state(long balance, long now) {
    return balance >= capacity ? FULL : now + (capacity - balance);
  }

  @Override
  public String toString() {
    return "RetryBudget.of(" + (double) reward / TOKEN + ", " + capacity / TOKEN + ")";
  }
}
