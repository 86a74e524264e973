package dev.retry.spring.client;

import static dev.retry.Outcome.ATTEMPTS_EXHAUSTED;
import static dev.retry.Outcome.SUCCESS;
import static dev.retry.spring.client.Calls.ended;
import static dev.retry.spring.client.Calls.http;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.Retry;
import dev.retry.Strategy;
import dev.retry.spring.Retries;
import dev.retry.spring.RetryCustomizer;
import java.io.EOFException;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;

class RulesInCodeTest {

  static class Throttled extends RuntimeException {
    Throttled(Throwable cause) {
      super(cause);
    }

    Duration pause() {
      return Duration.ofSeconds(2);
    }
  }

  static class Rules {
    @Bean
    RetryCustomizer paymentRules() {
      return (name, builder) -> {
        if (name.equals("payments")) {
          builder
              .doNotRetryIf(e -> e instanceof SQLException sql && sql.getErrorCode() == 1644)
              .retryAfter(
                  e -> e instanceof Throttled t ? Optional.of(t.pause()) : Optional.empty());
        }
      };
    }
  }

  private static void with(String entry, RetryCustomizer customizer, ThrowingConsumer<Calls> test) {
    Calls.in(Calls.app(entry).withBean(RetryCustomizer.class, () -> customizer), test);
  }

  @Test
  void doNotRetryIfBeatsACaseAndAListedStatusOfItsNameOnly() {
    var declined = new SQLException("declined", "45000", 1644, http(503));
    Calls.in(
        Calls.app(
                "{retry-on-status: 503, cases: sql}\nretry.strategies.sql.retry-on: java.sql.SQLException")
            .withUserConfiguration(Rules.class),
        calls -> {
          assertThat(calls.attempts(declined)).isOne();
          assertThat(calls.attempts(new SQLException())).isEqualTo(3);
          Retry other = calls.context().getBean(Retries.class).get("default");
          assertThat(
                  calls
                      .watch(
                          () ->
                              other.run(
                                  () -> {
                                    throw declined;
                                  }))
                      .attempts())
              .isEqualTo(3);
        });
  }

  @Test
  void theUsersRetryAfterIsAskedFirstAndTheHeaderWhereItFindsNothing() {
    Calls.in(
        Calls.app("{}").withUserConfiguration(Rules.class),
        calls ->
            assertThat(calls.after(new Throttled(http(429, "9")), http(429, "1")))
                .isEqualTo(ended(SUCCESS, 2000, 1000)));
  }

  @Test
  void aCopyWithItsOwnRetryAfterStillHearsTheHeader() {
    Calls.with(
        "{}",
        calls -> {
          Retry copy =
              calls.context().getBean(Retries.class).get("payments").toBuilder()
                  .retryAfter(e -> Optional.empty())
                  .build();
          assertThat(
                  calls.watch(
                      () ->
                          copy.run(
                              () -> {
                                throw http(429, "1");
                              })))
              .isEqualTo(ended(ATTEMPTS_EXHAUSTED, 1000, 1000));
        });
  }

  @Test
  void aCustomizerRunsAfterTheKeys() {
    with(
        "{max-retry-after: 1s}",
        (name, builder) -> builder.maxRetryAfter(Duration.ofMinutes(1)),
        calls -> assertThat(calls.after(http(429, "45"))).isEqualTo(ended(SUCCESS, 45_000)));
  }

  @Test
  void itsCasesAreAskedAfterThoseOfTheKeys() {
    with(
        "{cases: files}\nretry.strategies.files: {retry-on: java.io.EOFException, type: constant, delay: 1s}",
        (name, builder) ->
            builder.on(
                IOException.class,
                Strategy.maxAttempts(5, Strategy.constant(Duration.ofSeconds(2)))),
        calls ->
            assertThat(calls.after(new EOFException(), new IOException(), http(503)))
                .isEqualTo(ended(SUCCESS, 1000, 2000, 100)));
  }
}
