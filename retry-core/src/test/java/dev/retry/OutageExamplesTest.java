package dev.retry;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.constant;
import static dev.retry.Strategy.exponential;
import static dev.retry.Strategy.maxAttempts;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.retry.test.VirtualClock;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Runs the examples of docs/reference/outages.md. */
class OutageExamplesTest {

  private final VirtualClock clock = new VirtualClock();
  private int requests;

  @Test
  void theRecommendedSettingsStopRetryingInAnOutage() {
    Retry retry =
        Retry.builder(maxAttempts(3, exponential(ofMillis(100), ofSeconds(30))))
            .attemptTimeout(ofSeconds(2))
            .budget(RetryBudget.of(0.1))
            .circuitBreaker(CircuitBreaker.of(0.5, 100, ofSeconds(10)))
            .giveUpAfter(ofSeconds(10))
            .doNotRetryOn(RetryLimitExceededException.class)
            .build();

    assertThat(giveUp(retry, this::down).attempts()).isEqualTo(3);
    for (int call = 0; call < 10; call++) {
      giveUp(retry, this::down);
    }
    RetryLimitExceededException refused = giveUp(retry, this::down);
    assertThat(refused.outcome()).isEqualTo(Outcome.BUDGET_EXHAUSTED);
    assertThat(refused.attempts()).isEqualTo(1);

    for (int call = 0; call < 100; call++) {
      giveUp(retry, this::down);
    }
    assertThat(giveUp(retry, this::down)).isInstanceOf(CircuitOpenException.class);
  }

  @Test
  void aClientIsGivenWhatIsLeftOfTheTimeout() {
    Rates rates =
        timeout -> {
          assertThat(timeout).isBetween(Duration.ZERO, ofSeconds(2));
          return "1.08";
        };

    Retry retry = Retry.builder(maxAttempts(3, always())).attemptTimeout(ofSeconds(2)).build();
    String rate = retry.callWithAttempt(attempt -> rates.fetch(attempt.timeLeft().orElseThrow()));

    assertThat(rate).isEqualTo("1.08");
  }

  @Test
  void aTimeLimitGivesUpBeforeAUselessWait() {
    Retry retry =
        Retry.builder(exponential(ofSeconds(1), ofSeconds(30), 2, Jitter.NONE))
            .giveUpAfter(ofSeconds(5))
            .build();

    assertThat(giveUp(retry, this::down).outcome()).isEqualTo(Outcome.TIME_EXHAUSTED);
    assertThat(clock.waits()).containsExactly(ofSeconds(1), ofSeconds(2));
  }

  @Test
  void theServersWaitIsObeyedUpToItsLimit() {
    Retry retry =
        Retry.builder(maxAttempts(3, constant(ofMillis(100))))
            .retryAfter(e -> e instanceof Throttled t ? Optional.of(t.pause()) : Optional.empty())
            .maxRetryAfter(ofSeconds(5))
            .build();

    RetryLimitExceededException limit =
        giveUp(
            retry,
            () -> {
              throw new Throttled(ofSeconds(++requests == 1 ? 2 : 6));
            });
    assertThat(limit.outcome()).isEqualTo(Outcome.TIME_EXHAUSTED);
    assertThat(clock.waits()).containsExactly(ofSeconds(2));
  }

  private void down() throws IOException {
    throw new IOException("unavailable");
  }

  private RetryLimitExceededException giveUp(Retry retry, Retry.Action<IOException> action) {
    return catchThrowableOfType(
        RetryLimitExceededException.class,
        () -> retry.toBuilder().clock(clock).build().run(action));
  }

  private interface Rates {
    String fetch(Duration timeout);
  }

  private static final class Throttled extends RuntimeException {

    private final Duration pause;

    Throttled(Duration pause) {
      this.pause = pause;
    }

    Duration pause() {
      return pause;
    }
  }
}
