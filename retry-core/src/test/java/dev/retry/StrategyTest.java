package dev.retry;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.constant;
import static dev.retry.Strategy.exponential;
import static dev.retry.Strategy.linear;
import static dev.retry.Strategy.maxAttempts;
import static dev.retry.Strategy.maxRetries;
import static dev.retry.Strategy.never;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.internal.policy.BuiltInStrategy;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StrategyTest {

  private static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();

  private static List<Long> millis(Strategy strategy, int failures) {
    return IntStream.rangeClosed(1, failures).mapToObj(n -> strategy.next(n).toMillis()).toList();
  }

  @Test
  void exponentialGrowsByItsFactorUpToItsCap() {
    assertThat(millis(exponential(ofMillis(500), ofSeconds(5), 2, Jitter.NONE), 6))
        .containsExactly(500L, 1000L, 2000L, 4000L, 5000L, 5000L);
    assertThat(millis(exponential(ofSeconds(1), ofSeconds(3), 1.5, Jitter.NONE), 4))
        .containsExactly(1000L, 1500L, 2250L, 3000L);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 64, Integer.MAX_VALUE})
  void fullJitterIsUniformOverItsWholeRange(int attempt) {
    long ceiling = attempt == 1 ? 100 : attempt == 4 ? 800 : 30_000;
    assertUniform(
        exponential(ofMillis(100), ofSeconds(30)), attempt, Duration.ZERO, ofMillis(ceiling));
  }

  @Test
  void equalJitterAtTheCapIsSpreadOverItsUpperHalf() {
    assertUniform(
        exponential(ofMillis(50), ofSeconds(3), 2, Jitter.EQUAL), 20, ofMillis(1500), ofSeconds(3));
  }

  private static void assertUniform(Strategy strategy, int attempt, Duration from, Duration to) {
    int[] tenths = new int[10];
    for (int i = 0; i < 20_000; i++) {
      Duration wait = strategy.next(attempt);
      assertThat(wait).isBetween(from, to);
      tenths[(int) (wait.minus(from).toNanos() * 10 / (to.minus(from).toNanos() + 1))]++;
    }
    // Seven standard deviations: chance alone fails this less than once in a billion runs.
    assertThat(Arrays.stream(tenths)).allSatisfy(count -> assertThat(count).isBetween(1700, 2300));
  }

  @ParameterizedTest
  @ValueSource(ints = {64, 1025, Integer.MAX_VALUE})
  void lateAttemptsStayWithinTheCap(int attempt) {
    for (Jitter jitter : Jitter.values()) {
      assertThat(exponential(ofSeconds(2), ofSeconds(30), 2, jitter).next(attempt))
          .isBetween(jitter == Jitter.NONE ? ofSeconds(30) : Duration.ZERO, ofSeconds(30));
    }
  }

  @Test
  void waitsTooLongForNanosecondsStillGrow() {
    assertThat(exponential(ofDays(200_000), FOREVER, 2, Jitter.NONE).next(2))
        .isEqualTo(ofDays(400_000));
    assertThat(linear(FOREVER).next(2)).isEqualTo(FOREVER);
  }

  @Test
  void aZeroBaseNeverGrowsAndAFactorOfOneIsConstant() {
    assertThat(exponential(Duration.ZERO, ofSeconds(1)).next(Integer.MAX_VALUE)).isZero();
    assertThat(exponential(FOREVER, FOREVER, 1, Jitter.NONE).next(9)).isEqualTo(FOREVER);
  }

  @Test
  void theSimpleStrategiesDoWhatTheirNamesSay() {
    assertThat(millis(constant(ofMillis(70)), 3)).containsExactly(70L, 70L, 70L);
    assertThat(millis(linear(ofMillis(70)), 3)).containsExactly(70L, 140L, 210L);
    assertThat(never().next(1)).isNegative();
    assertThat(always().next(Integer.MAX_VALUE)).isZero();
  }

  @Test
  void maxAttemptsCountsCallsAndMaxRetriesCountsRetries() {
    assertThat(callsUnder(maxAttempts(5, always()))).isEqualTo(5);
    assertThat(callsUnder(maxAttempts(1, always()))).isEqualTo(1);
    assertThat(callsUnder(maxRetries(3, always()))).isEqualTo(4);
    assertThat(callsUnder(maxRetries(0, always()))).isEqualTo(1);
  }

  @Test
  void aWrapperPassesAnEarlierStopThrough() {
    assertThat(callsUnder(maxAttempts(5, maxAttempts(2, always())))).isEqualTo(2);
    assertThat(callsUnder(maxRetries(-1, never()))).isEqualTo(1);
  }

  @Test
  void anyNegativeWaitStops() {
    assertThat(callsUnder(attempt -> ofNanos(-1))).isEqualTo(1);
  }

  private static int callsUnder(Strategy strategy) {
    Script script = Script.failing();
    assertThatThrownBy(() -> strategy.call(script)).isInstanceOf(RetryLimitExceededException.class);
    return script.calls();
  }

  @Test
  void negativeOrHugeMaxRetriesSetNoLimitThatCanBeReached() {
    assertThat(maxRetries(-1, always()).next(Integer.MAX_VALUE)).isZero();
    assertThat(maxRetries(Integer.MAX_VALUE, always()).next(Integer.MAX_VALUE)).isZero();
  }

  @Test
  void builtInsDescribeThemselves() {
    assertThat(maxRetries(4, exponential(ofMillis(100), ofSeconds(30))))
        .hasToString("maxAttempts(5, exponential(100ms, 30s, 2.0, FULL))");
    assertThat(constant(ofMillis(1500))).hasToString("constant(1500ms)");
    assertThat(linear(ofNanos(1500))).hasToString("linear(PT0.0000015S)");
    assertThat(never()).hasToString("never()");
    assertThat(always()).hasToString("always()");
  }

  @Test
  void builtInsKnowWhetherTheyEverStop() {
    assertThat(List.of(always(), linear(ofSeconds(1)), exponential(ofSeconds(1), ofSeconds(1))))
        .allMatch(strategy -> ((BuiltInStrategy) strategy).isEndless());
    assertThat(List.of(never(), maxAttempts(3, always())))
        .noneMatch(strategy -> ((BuiltInStrategy) strategy).isEndless());
  }

  @Test
  void theRangeOfAWaitCanBeKnownInAdvance() {
    Strategy jittered = maxAttempts(3, exponential(ofSeconds(1), ofSeconds(9), 2, Jitter.EQUAL));
    assertThat(BuiltInStrategy.nextOf(jittered, 2, 0)).isEqualTo(ofSeconds(1));
    assertThat(BuiltInStrategy.nextOf(jittered, 2, 1)).isEqualTo(ofSeconds(2));
    assertThat(BuiltInStrategy.nextOf(jittered, 3, 1)).isNegative();
    assertThat(BuiltInStrategy.nextOf(linear(ofSeconds(1)), 2, 0)).isEqualTo(ofSeconds(2));
    assertThat(BuiltInStrategy.nextOf(Duration::ofDays, 2, 0)).isEqualTo(ofDays(2));
  }
}
