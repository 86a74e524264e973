package example.stored;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.maxAttempts;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.AttemptTimeoutException;
import dev.retry.CircuitBreaker;
import dev.retry.CircuitOpenException;
import dev.retry.Outcome;
import dev.retry.Retry;
import dev.retry.RetryLimitExceededException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Uses the core's timeouts, cases and circuit breaker without Spring. */
final class PlainJava {

  private PlainJava() {}

  static void check() {
    checkTimeout();
    checkCases();
    checkCircuitBreaker();
  }

  private static void checkTimeout() {
    Retry retry = Retry.builder(maxAttempts(2, always())).attemptTimeout(ofMillis(200)).build();
    List<String> callIds = new ArrayList<>();
    Retry.AttemptAction<InterruptedException> hangs =
        attempt -> {
          callIds.add(attempt.callId());
          assertThat(attempt.timeLeft().orElseThrow()).isLessThanOrEqualTo(ofMillis(200));
          Thread.sleep(60_000);
        };

    assertThat(catchThrowable(() -> retry.runWithAttempt(hangs)))
        .hasCauseInstanceOf(AttemptTimeoutException.class);
    assertThat(callIds).hasSize(2).containsOnly(callIds.get(0));
  }

  private static void checkCases() {
    Retry retry =
        Retry.builder(maxAttempts(2, always()))
            .on(IOException.class, maxAttempts(4, always()))
            .on(ArithmeticException.class::isInstance, maxAttempts(5, always()))
            .doNotRetryIf(IllegalStateException.class::isInstance)
            .build();

    assertThat(limit(retry, new Exception()).attempts()).isEqualTo(2);
    assertThat(limit(retry, new IOException()).attempts()).isEqualTo(4);
    assertThat(limit(retry, new ArithmeticException()).attempts()).isEqualTo(5);
    assertThat(thrown(retry, new IllegalStateException()))
        .isInstanceOf(IllegalStateException.class);
  }

  private static void checkCircuitBreaker() {
    assertThat(CircuitBreaker.of(0.5).isOpen()).isFalse();
    var breaker = CircuitBreaker.of(0.5, 2, ofHours(1));
    Retry retry = Retry.builder(maxAttempts(5, always())).circuitBreaker(breaker).build();

    assertThat(limit(retry, new IOException()).attempts()).isEqualTo(2);
    assertThat(breaker.isOpen()).isTrue();
    var refusal = (CircuitOpenException) limit(retry, new IOException());
    assertThat(refusal.attempts()).isZero();
    assertThat(refusal.outcome()).isEqualTo(Outcome.BUDGET_EXHAUSTED);
  }

  private static RetryLimitExceededException limit(Retry retry, Exception failure) {
    return (RetryLimitExceededException) thrown(retry, failure);
  }

  /** Returns what a call throws when each of its attempts throws this failure. */
  static Throwable thrown(Retry retry, Exception failure) {
    Retry.Action<Exception> fails =
        () -> {
          throw failure;
        };
    return catchThrowable(() -> retry.run(fails));
  }
}
