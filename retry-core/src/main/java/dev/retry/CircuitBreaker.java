package dev.retry;

import dev.retry.internal.limit.Circuit;
import dev.retry.internal.limit.Limits;
import dev.retry.internal.policy.ArgumentChecks;
import dev.retry.internal.time.Durations;
import java.time.Duration;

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

  final Circuit circuit;

  private CircuitBreaker(double failureRate, int window, Duration openFor) {
    ArgumentChecks.require(
        failureRate > 0 && failureRate <= 1, "failureRate", "above 0 and at most 1", failureRate);
    ArgumentChecks.require(window >= 1, "window", "at least 1", window);
    ArgumentChecks.positive("openFor", openFor);
    this.circuit = new Circuit(new Limits.Breaker(failureRate, window, openFor));
  }

  /** A breaker that opens for 10 seconds when this share of the last 20 attempts has failed. */
  public static CircuitBreaker of(double failureRate) {
    return of(failureRate, 20, Duration.ofSeconds(10));
  }

  /**
   * A breaker with another window, and another time for which it stays open.
   *
   * @param failureRate above 0 and at most 1
   * @param window how many of the last attempts count; it never opens on fewer
   * @param openFor how long it is until an attempt may probe
   */
  public static CircuitBreaker of(double failureRate, int window, Duration openFor) {
    return new CircuitBreaker(failureRate, window, openFor);
  }

  /** Whether the circuit has opened, and no probe has been answered since. */
  public boolean isOpen() {
    return circuit.isOpen();
  }

  @Override
  public String toString() {
    Limits.Breaker settings = circuit.settings();
    return "CircuitBreaker.of("
        + settings.failureRate()
        + ", "
        + settings.window()
        + ", "
        + Durations.text(settings.openFor())
        + ")";
  }
}
