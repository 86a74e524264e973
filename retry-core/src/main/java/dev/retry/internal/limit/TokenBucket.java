package dev.retry.internal.limit;

import dev.retry.internal.Clock;
import java.util.concurrent.atomic.AtomicLong;

/** The balance of a retry budget, and the turns that bound its retries under way. */
public final class TokenBucket {

  /** The unit of account is the nanosecond: a token is what ten seconds earn. */
  private static final long TOKEN = 10_000_000_000L;

  private static final long FULL = Long.MIN_VALUE;

  /** The answer to a retry that asks for a token. */
  public enum Grant {
    REFUSED,
    ON_CREDIT,
    PREPAID
  }

  private final Limits.Budget settings;
  private final long reward;
  private final long capacity;
  private final BudgetTurns turns;

  /**
   * The moment at which time alone will have filled the bucket. This one word holds both the
   * balance and the time, so it needs no lock.
   */
  private final AtomicLong fullAt = new AtomicLong(FULL);

  public TokenBucket(Limits.Budget settings) {
    this.settings = settings;
    this.reward = Math.round(settings.ratio() * TOKEN);
    this.capacity = settings.maxTokens() * TOKEN;
    this.turns = new BudgetTurns(settings.maxTokens());
  }

  public Limits.Budget settings() {
    return settings;
  }

  public Grant request(Clock clock) {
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

  public void charge(Clock clock) {
    add(-TOKEN, clock);
  }

  void refund(Clock clock) {
    add(TOKEN, clock);
  }

  /** A call has succeeded. That earns part of a token, and frees a turn. */
  public void reward(Clock clock) {
    if (fullAt.get() != FULL) {
      add(reward, clock);
    }
    turns.free();
  }

  boolean isSpent(Clock clock) {
    return balance(fullAt.get(), clock.nanoTime()) < TOKEN;
  }

  boolean isFull(Clock clock) {
    long state = fullAt.get();
    return state == FULL || balance(state, clock.nanoTime()) == capacity;
  }

  BudgetTurns turns() {
    return turns;
  }

  public double tokens(Clock clock) {
    return (double) balance(fullAt.get(), clock.nanoTime()) / TOKEN;
  }

  /** How many retries could start now. Nothing is taken. */
  public Readiness readiness(Clock clock) {
    long balance = balance(fullAt.get(), clock.nanoTime());
    if (balance < TOKEN) {
      return Readiness.retriesHeld(Hold.forNanos(Hold.Reason.NO_BUDGET, TOKEN - balance));
    }
    int retries = (int) Math.min(turns.available(), balance / TOKEN);
    return retries == 0
        ? Readiness.retriesHeld(Hold.of(Hold.Reason.NO_TURN))
        : new Readiness(Limits.UNLIMITED, retries, null);
  }

  private void add(long amount, Clock clock) {
    fullAt.updateAndGet(
        state -> {
          // The clock is read after the state, so that the reading is no older than the state.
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
}
