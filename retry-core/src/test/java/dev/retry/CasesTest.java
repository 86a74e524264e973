package dev.retry;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.constant;
import static dev.retry.Strategy.linear;
import static dev.retry.Strategy.maxAttempts;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** Different failures, different strategies. */
class CasesTest extends Fixture {

  private final Exception throttled = new TimeoutException("429");

  private Retry.Builder withCase() {
    return retry(maxAttempts(3, linear(ofSeconds(1))))
        .on(TimeoutException.class, maxAttempts(5, linear(ofMinutes(1))));
  }

  @Runner.Each
  void eachCaseCountsItsOwnFailuresAndTheCallCountsAll(Runner runner) {
    Script script =
        new Script(throttled, down, throttled, new IOException(throttled), throttled, down, down);

    var limit = limitOf(() -> runner.call(withCase(), script));

    assertThat(limit.attempts()).isEqualTo(7);
    assertThat(clock.waits())
        .containsExactly(
            ofMinutes(1), ofSeconds(1), ofMinutes(2), ofMinutes(3), ofMinutes(4), ofSeconds(2));
  }

  @Runner.Each
  void aCaseEndsTheCallAtItsOwnLimitAndTakesWhatRetryOnRejects(Runner runner) {
    limitOf(() -> runner.call(withCase().retryOn(EOFException.class), new Script(throttled)));

    events.assertFinishedOnce(Outcome.ATTEMPTS_EXHAUSTED, 5, throttled);
  }

  @Runner.Each
  void theFirstCaseThatFitsTakesTheFailure(Runner runner) {
    var retry = withCase().on(failure -> true, constant(ofHours(1)));

    assertThat(runner.call(retry, new Script(down, throttled, "ok"))).isEqualTo("ok");
    assertThat(clock.waits()).containsExactly(ofHours(1), ofMinutes(1));
  }

  @Runner.Each
  void whatMustNotBeRetriedBeatsACase(Runner runner) {
    Retry retry =
        attempts(3)
            .on(failure -> true, always())
            .doNotRetryOn(EOFException.class)
            .doNotRetryIf(throttled::equals)
            .build();

    for (Throwable thrown :
        List.of(
            throttled,
            new EOFException(),
            new DoNotRetryException("no"),
            new AssertionError(),
            new CancellationException())) {
      assertThatThrownBy(() -> runner.call(retry, new Script(thrown, "ok"))).isSameAs(thrown);
    }
  }

  @Runner.Each
  void aPredicateThatThrowsKeepsTheFailure(Runner runner) {
    var bug = new ArithmeticException();
    var retry = attempts(3).on(failure -> Script.raise(bug), always());

    assertThatThrownBy(() -> runner.call(retry, new Script(down)))
        .isInstanceOf(IllegalStateException.class)
        .hasCause(down)
        .hasSuppressedException(bug);
  }

  @Test
  void aCaseThatCanNeverMatchIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                attempts(3)
                    .on(EOFException.class, always())
                    .doNotRetryOn(IOException.class)
                    .build())
        .withMessage(
            "on names java.io.EOFException, which can never be retried: doNotRetryOn names java.io.IOException");
  }
}
