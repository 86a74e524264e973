package dev.retry;

import dev.retry.internal.Clock;
import dev.retry.internal.time.Durations;
import java.time.Duration;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps all calls that share it away from a dependency that is failing, first attempts too, and
 * lets one attempt probe from time to time.
 *
 * <pre>{@code
 * Retry retry = Retry.builder(strategy).circuitBreaker(CircuitBreaker.of(0.5)).build();
 * }</pre>
 *
 * <p>A failure counts if it is of a kind that is retried; a hard stop counts as an answer. While it
 * is open, calls end with {@link CircuitOpenException}. Calls that share a breaker should share a
 * clock.
 */
public final class CircuitBreaker {

  /** Lets one attempt start. What it reports counts only in the state that it was given in. */
  sealed interface Permit {}

  private final double failureRate;
  private final int window;
  private final int failuresToOpen;
  private final Duration openFor;

  /** A {@link Closed} or an {@link Open}. Each change of state makes a new one. */
  private volatile Object state = new Closed();

  private CircuitBreaker(double failureRate, int window, Duration openFor) {
    Arguments.require(
        failureRate > 0 && failureRate <= 1, "failureRate", "above 0 and at most 1", failureRate);
    Arguments.require(window >= 1, "window", "at least 1", window);
    this.failureRate = failureRate;
    this.window = window;
    // 0.07 × 100 is a hair above 7 as a double.
    this.failuresToOpen = Math.max(1, (int) Math.ceil(failureRate * window - 1e-9));
    this.openFor = Arguments.positive("openFor", openFor);
  }

  /** One that opens for 10 seconds when this share of the last 20 attempts has failed. */
  public static CircuitBreaker of(double failureRate) {
    return of(failureRate, 20, Duration.ofSeconds(10));
  }

  /**
   * One with another window and pause.
   *
   * @param failureRate above 0 and at most 1
   * @param window how many of the last attempts count; it never opens on fewer
   * @param openFor how long it is until an attempt may probe
   */
  public static CircuitBreaker of(double failureRate, int window, Duration openFor) {
    return new CircuitBreaker(failureRate, window, openFor);
  }

  /** Whether it has opened, and no probe has been answered since. */
  public boolean isOpen() {
    return state instanceof Open;
  }

  /** Whether {@link #admit} would say no. */
  boolean refuses(Clock clock) {
    return state instanceof Open open && clock.nanoTime() - open.until < 0;
  }

  /** Whether this is a probe of the time for which it is open now. */
  boolean isProbing(Permit permit) {
    return permit instanceof Probe probe && probe.of() == state;
  }

  @Nullable Permit admit(Clock clock) {
    if (state instanceof Closed closed) {
      return closed;
    }
    return refuses(clock) ? null : probe(clock);
  }

  private synchronized @Nullable Permit probe(Clock clock) {
    if (!(state instanceof Open open)) {
      return (Closed) state;
    }
    if (refuses(clock)) {
      return null;
    }
    open.until = later(clock); // A probe that hangs for so long makes room for another.
    return new Probe(open, open.until);
  }

  /** Counts an attempt. Returns the change of state that it made, in words, if any. */
  @Nullable String count(Permit permit, boolean failed, Clock clock) {
    if (!failed && permit instanceof Closed closed && closed.flawless) {
      return null;
    }
    synchronized (this) {
      if (isProbing(permit)) {
        state = failed ? new Open(later(clock)) : new Closed();
        return failed
            ? "is open for another " + Durations.text(openFor) + ": the probe failed"
            : "is closed: the probe was answered";
      }
      if (permit instanceof Closed closed && closed == state && closed.trips(failed)) {
        state = new Open(later(clock));
        return "is open for %s: %d of the last %d attempts failed"
            .formatted(Durations.text(openFor), closed.failures, window);
      }
      return null;
    }
  }

  /** The attempt was cancelled, and says nothing of the dependency. */
  void forget(Permit permit, Clock clock) {
    if (permit instanceof Probe probe) {
      synchronized (this) {
        if (probe.of().until == probe.until()) {
          probe.of().until = clock.nanoTime();
        }
      }
    }
  }

  private long later(Clock clock) {
    return clock.nanoTime() + Durations.nanos(openFor);
  }

  @Override
  public String toString() {
    return "CircuitBreaker.of("
        + failureRate
        + ", "
        + window
        + ", "
        + Durations.text(openFor)
        + ")";
  }

  private final class Closed implements Permit {
    private final BitSet ring = new BitSet();
    private long seen;
    private int failures;

    /** The window is full and holds no failure, so a success changes nothing and needs no lock. */
    private volatile boolean flawless;

    boolean trips(boolean failed) {
      int slot = (int) (seen++ % window);
      failures += (failed ? 1 : 0) - (ring.get(slot) ? 1 : 0);
      ring.set(slot, failed);
      flawless = seen >= window && failures == 0;
      return seen >= window && failures >= failuresToOpen;
    }
  }

  private static final class Open {
    private volatile long until;

    Open(long until) {
      this.until = until;
    }
  }

  private record Probe(Open of, long until) implements Permit {}
}
