package dev.retry.internal.limit;

import dev.retry.internal.time.Durations;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The state of one dependency, which is one key of one strategy: its budget, its circuit, its
 * places and its pause. A call finds it once, and keeps it until the call has ended.
 */
public final class Dependency {

  private static final int DROPPED = -1;

  private final Dependencies strategy;
  private final @Nullable String shownKey;
  private final Places places;

  /** The calls under way, or {@link #DROPPED}. The calls without a key are not counted. */
  private final AtomicInteger calls = new AtomicInteger();

  private volatile @Nullable TokenBucket budget;
  private volatile @Nullable Circuit circuit;
  private volatile @Nullable Runnable onRecovery;

  /** The number of the clean-up before which this key was last used. */
  volatile int lastUse;

  Dependency(Dependencies strategy, @Nullable String shownKey) {
    this.strategy = strategy;
    this.shownKey = shownKey;
    this.places = new Places(strategy);
    applyLimits();
  }

  /** Keeps the budget and the circuit if their settings are unchanged, and else starts afresh. */
  synchronized void applyLimits() {
    Limits limits = strategy.limits();
    TokenBucket oldBudget = budget;
    if (!Objects.equals(limits.budget(), oldBudget == null ? null : oldBudget.settings())) {
      budget = limits.budget() == null ? null : new TokenBucket(limits.budget());
    }
    Circuit oldCircuit = circuit;
    if (!Objects.equals(limits.breaker(), oldCircuit == null ? null : oldCircuit.settings())) {
      circuit = limits.breaker() == null ? null : new Circuit(limits.breaker());
    }
  }

  public Limits limits() {
    return strategy.limits();
  }

  /** The key as the log may show it, or null for the calls without a key. */
  public @Nullable String shownKey() {
    return shownKey;
  }

  public @Nullable TokenBucket budget() {
    return budget;
  }

  public @Nullable Circuit circuit() {
    return circuit;
  }

  public Places places() {
    return places;
  }

  public boolean isOpen() {
    Circuit now = circuit;
    return now != null && now.isOpen();
  }

  public boolean isPaused() {
    return places.isPaused();
  }

  /** How long a pause still binds a call that obeys one response for at most so long. */
  public Duration pauseLeft(Duration longestPause) {
    return Duration.ofNanos(Math.max(0, places.pauseLeftFor(Durations.nanos(longestPause))));
  }

  /** How many stored calls the places and the pause would let start now. */
  public Readiness placesForStoredCalls(Duration longestPause, @Nullable Runnable onChange) {
    return limits().hasQueue()
        ? places.readinessForStoredCalls(longestPause, onChange)
        : Readiness.FREE;
  }

  /** Has the task run once, when the circuit closes. It replaces any earlier task. */
  public void whenCircuitCloses(Runnable task) {
    onRecovery = task;
  }

  /** The circuit has closed. */
  public void recovered() {
    Runnable task = onRecovery;
    onRecovery = null;
    if (task != null) {
      task.run();
    }
  }

  /** Counts a call, so that this state is kept. Returns false if it has already been dropped. */
  boolean retain() {
    return calls.getAndUpdate(now -> now == DROPPED ? now : now + 1) != DROPPED;
  }

  /** The call that got this object from {@link Dependencies#retain} has ended. */
  public void release() {
    if (shownKey != null) {
      calls.decrementAndGet();
    }
  }

  /** Marks the state as dropped, unless a call is under way. Returns whether it did. */
  boolean dropIfIdle() {
    return calls.compareAndSet(0, DROPPED);
  }

  /** How much is lost if this state is dropped, from 0 for nothing to 2 for an open circuit. */
  int worth() {
    if (isOpen() || isPaused()) {
      return 2;
    }
    TokenBucket tokens = budget;
    Circuit window = circuit;
    boolean healthy =
        (tokens == null || tokens.isFull(strategy.clock()))
            && (window == null || window.isHealthy());
    return healthy ? 0 : 1;
  }
}
