package dev.retry;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.constant;
import static dev.retry.Strategy.exponential;
import static dev.retry.Strategy.maxAttempts;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs the examples of docs/reference/core.md. */
class CoreExamplesTest {

  private final FlakyApi api = new FlakyApi();
  private final List<String> log = new ArrayList<>();
  private final int id = 7;

  @Test
  void aStrategyIsAllThatACallNeeds() throws IOException {
    Strategy strategy = maxAttempts(5, exponential(ofMillis(100), ofSeconds(30)));
    User user = strategy.call(() -> api.fetch(id));

    assertThat(user).isEqualTo(new User(7));
  }

  @Test
  void aLambdaIsAStrategy() {
    Strategy custom = attempt -> attempt >= 3 ? Strategy.STOP : ofMillis(200L * attempt);

    assertThat(Stream.of(1, 2, 3).map(custom::next))
        .containsExactly(ofMillis(200), ofMillis(400), Strategy.STOP);
  }

  @Test
  void aRetryAddsFiltersToAStrategy() throws IOException {
    Retry retry =
        Retry.builder(maxAttempts(4, exponential(ofMillis(50), ofSeconds(2))))
            .name("users")
            .retryOn(IOException.class)
            .doNotRetryOn(FileNotFoundException.class)
            .build();
    User user = retry.call(() -> api.fetch(id));

    assertThat(user).isEqualTo(new User(7));
    assertThatThrownBy(() -> retry.call(() -> api.fetch(-1)))
        .isInstanceOf(FileNotFoundException.class);
  }

  @Test
  void aCaseHasItsOwnCount() {
    Retry retry =
        Retry.builder(maxAttempts(3, constant(ofMillis(100))))
            .on(TimeoutException.class, maxAttempts(10, constant(ofMillis(1))))
            .build();

    assertThatThrownBy(() -> retry.call(new Script(new TimeoutException())))
        .hasMessageContaining("after 10 attempts");
  }

  @Test
  void aLimitTellsWhatHappened() throws IOException {
    Retry retry = Retry.builder(maxAttempts(4, always())).name("users").build();
    try {
      retry.run(api::ping);
    } catch (RetryLimitExceededException limit) {
      log.add(limit.getMessage());
    }

    assertThat(log)
        .containsExactly(
            "users gave up after 4 attempts: no attempts left. Last failure: java.io.IOException: timeout");
  }

  @DoNotRetry
  static class CardDeclinedException extends RuntimeException {}

  @Test
  void aMarkedExceptionIsNotRetried() {
    Script charge = new Script(new CardDeclinedException(), "charged");
    assertThatThrownBy(() -> always().call(charge)).isInstanceOf(CardDeclinedException.class);
  }

  @Test
  void callsShareADeadline() throws IOException {
    Retry retry = Retry.of(always());
    Cancellation deadline = Cancellation.after(ofMinutes(1));
    Retry bounded = retry.cancelledBy(deadline);
    User buyer = bounded.call(() -> api.fetch(1));
    User seller = bounded.call(() -> api.fetch(2));

    assertThat(List.of(buyer, seller)).map(User::id).containsExactly(1, 2);
  }

  @Test
  void aListenerHearsFailures() throws IOException {
    Strategy strategy = constant(ofMillis(1));
    RetryListener listener = f -> log.add("attempt " + f.attempt() + ": " + f.failure());
    Retry retry = Retry.builder(strategy).listener(listener).build();
    retry.call(() -> api.fetch(id));

    assertThat(log).containsExactly("attempt 1: java.io.IOException: reset");
  }

  @Test
  void callUntilPolls() {
    Retry polling = Retry.of(maxAttempts(50, constant(ofMillis(100))));
    String status = polling.callUntil(() -> api.status(id), "DONE"::equals);

    assertThat(status).isEqualTo("DONE");
  }

  record User(int id) {}

  /** Every first answer is a bad one. */
  private static final class FlakyApi {
    private int calls;

    User fetch(int id) throws IOException {
      if (++calls == 1) {
        throw new IOException("reset");
      }
      if (id < 0) {
        throw new FileNotFoundException();
      }
      return new User(id);
    }

    String status(int id) {
      return ++calls == 1 ? "QUEUED " + id : "DONE";
    }

    void ping() throws IOException {
      Script.raise(new IOException("timeout"));
    }
  }
}
