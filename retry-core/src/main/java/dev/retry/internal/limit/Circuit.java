package dev.retry.internal.limit;

import dev.retry.internal.Clock;
import dev.retry.internal.time.Durations;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The state of one circuit breaker: closed with a window of results, or open with its probes. */
public final class Circuit {

  /** A window below this size, filled this fast, opens by chance at a low rate of failures. */
  private static final int SAFE_WINDOW = 100;

  private static final int DEFAULT_WINDOW = 20;
  private static final long FAST_WINDOW_NANOS = 1_000_000_000L;

  /** Lets one attempt start. Its result counts only in the state that gave the permit. */
  public sealed interface Permit permits Closed, Probes.Probe {}

  private final Limits.Breaker settings;
  private final int window;
  private final int failuresToOpen;

  /** Either {@link Closed} or, while open, {@link Probes}. Each change makes a new object. */
  private volatile Object state = new Closed();

  public Circuit(Limits.Breaker settings) {
    this.settings = settings;
    this.window = settings.window();
    // As a double, 0.07 × 100 is a hair above 7.
    this.failuresToOpen = Math.max(1, (int) Math.ceil(settings.failureRate() * window - 1e-9));
  }

  public Limits.Breaker settings() {
    return settings;
  }

  /** Whether the circuit has opened, and no probe has been answered since. */
  public boolean isOpen() {
    return state instanceof Probes;
  }

  /** Whether the circuit is closed, and none of the attempts in its window has failed. */
  synchronized boolean isHealthy() {
    return state instanceof Closed closed && closed.failures == 0;
  }

  /** Whether {@link #admit} would refuse an attempt now. If so, that counts as a refusal. */
  public boolean refuses(Clock clock) {
    return state instanceof Probes probes && probes.refuses(clock.nanoTime());
  }

  /** Whether the permit belongs to a probe of the circuit as it is open now. */
  public boolean isProbing(Permit permit) {
    return permit instanceof Probes.Probe probe && probe.owner() == state;
  }

  /** Returns the permit for an attempt, or null if the circuit refuses it. */
  public @Nullable Permit admit(Clock clock) {
    Object now = state;
    return now instanceof Probes probes ? probes.admit(clock.nanoTime()) : (Closed) now;
  }

  /**
   * Returns the permit if the circuit is closed, or else null. It need not be used or given back.
   */
  public @Nullable Permit permitIfClosed() {
    return state instanceof Closed closed ? closed : null;
  }

  /** How many attempts could start now. Nothing is taken. */
  public Readiness readiness(Clock clock) {
    return state instanceof Probes probes ? probes.readiness(clock.nanoTime()) : Readiness.FREE;
  }

  /**
   * Counts the result of an attempt. Returns the change of state that the result made, as the end
   * of a sentence about the circuit, or null if there was no change.
   */
  public @Nullable String count(Permit permit, boolean failed, Clock clock) {
    if (!failed && permit instanceof Closed closed && closed.flawless) {
      return null;
    }
    synchronized (this) {
      if (permit instanceof Probes.Probe probe && probe.owner() == state) {
        state = failed ? probe.owner().reopened(clock.nanoTime()) : new Closed();
        return failed
            ? "is open for another " + Durations.text(settings.openFor()) + ": the probe failed"
            : "is closed: the probe was answered";
      }
      if (permit instanceof Closed closed && closed == state && closed.trips(failed, clock)) {
        long now = clock.nanoTime();
        state = new Probes(Durations.nanos(settings.openFor()), now);
        return "is open for %s: %s of the last %s attempts failed%s"
            .formatted(
                Durations.text(settings.openFor()), closed.failures, window, closed.advice(now));
      }
      return null;
    }
  }

  /** The attempt was cancelled, so it says nothing about the dependency. */
  public void forget(Permit permit, Clock clock) {
    if (permit instanceof Probes.Probe probe) {
      probe.cancelled(clock.nanoTime());
    }
  }

  private final class Closed implements Permit {
    private final BitSet ring = new BitSet();
    private long seen;
    private int failures;

    /** The window is full and holds no failure, so a success changes nothing and needs no lock. */
    private volatile boolean flawless;

    // The rate of attempts is measured from one failure, which is at most two windows back.
    private long markedAt;
    private long seenAtMark;

    /** Adds a result to the window. Only a failure can open the circuit. */
    boolean trips(boolean failed, Clock clock) {
      if (failed && (failures == 0 || seen - seenAtMark > 2L * window)) {
        markedAt = clock.nanoTime();
        seenAtMark = seen;
      }
      int slot = (int) (seen++ % window);
      failures += (failed ? 1 : 0) - (ring.get(slot) ? 1 : 0);
      ring.set(slot, failed);
      flawless = seen >= window && failures == 0;
      return failed && seen >= window && failures >= failuresToOpen;
    }

    /** Returns a sentence to add to the log if the circuit may have opened by chance. */
    String advice(long now) {
      double nanosPerWindow = (double) (now - markedAt) / (seen - seenAtMark) * window;
      boolean small = window >= DEFAULT_WINDOW && window < SAFE_WINDOW;
      return small && failures < window && nanosPerWindow < FAST_WINDOW_NANOS
          ? ". That window fills in under a second, so chance alone can open the circuit."
              + " Raise circuit-window to "
              + SAFE_WINDOW
              + " or more"
          : "";
    }
  }
}
