package dev.retry.spring.config;

/**
 * The value of {@code circuit-breaker}: the share of failures that opens the circuit, or the word
 * {@code open}.
 *
 * @param failureRate has no meaning if the circuit is forced open
 */
public record CircuitSetting(double failureRate, boolean forcedOpen) {

  static CircuitSetting parse(String text) {
    return text.equalsIgnoreCase("open")
        ? new CircuitSetting(0, true)
        : new CircuitSetting(Percentage.parse(text).value(), false);
  }
}
