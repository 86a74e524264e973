package dev.retry;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When the log advises a larger window, because the circuit may have opened by chance. */
class CircuitAdviceTest extends Fixture {

  private Retry retry;

  private void useWindow(int window, double share) {
    retry = attempts(1).circuitBreaker(CircuitBreaker.of(share, window, ofSeconds(10))).build();
  }

  /** Makes one attempt for each letter, of which F fails. Each takes so many milliseconds. */
  private void play(String results, int millis) {
    for (int index = 0; index < results.length(); index++) {
      clock.advance(ofMillis(millis));
      if (results.charAt(index) == 'F') {
        limitOf(() -> retry.call(new Script(down)));
      } else {
        retry.run(() -> {});
      }
    }
  }

  private boolean advises() {
    assertThat(logged).map(LogRecord::getMessage).singleElement().asString().contains("is open");
    return logged.get(0).getMessage().contains("Raise circuit-window");
  }

  @ParameterizedTest
  @CsvSource({"18, false", "20, true", "98, true", "100, false"})
  void onlyWindowsFromTheDefaultUpToTheSafeSizeGetIt(int window, boolean expected) {
    useWindow(window, 0.5);
    play("sF".repeat(window / 2), 1);

    assertThat(advises()).isEqualTo(expected);
  }

  @Test
  void anOutageInWhichEveryAttemptFailsIsNoChance() {
    useWindow(20, 0.5);
    play("F".repeat(20), 1);

    assertThat(advises()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"45, true", "60, false"})
  void theRateIsMeasuredFromTheFirstFailure(int millis, boolean expected) {
    useWindow(20, 0.5);
    play("s".repeat(10), 0);
    clock.advance(ofDays(1));
    play("F".repeat(10), millis);

    assertThat(advises()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"1000, 1, true", "1, 1000, false"})
  void whileFailuresTrickleOnlyTheRecentRateCounts(int before, int lately, boolean expected) {
    useWindow(20, 0.5);
    play("Fssssssss".repeat(10), before);
    play("Fssssssss".repeat(5) + "F".repeat(9), lately);

    assertThat(advises()).isEqualTo(expected);
  }
}
