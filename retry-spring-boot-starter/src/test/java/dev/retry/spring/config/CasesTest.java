package dev.retry.spring.config;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.refusal;
import static dev.retry.spring.fixture.Apps.waits;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.Retry;
import dev.retry.Strategy;
import dev.retry.spring.Retries;
import dev.retry.spring.fixture.RetryLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ApplicationContext;
import org.springframework.http.HttpStatus;
import org.springframework.web.client.HttpClientErrorException;

/** The key {@code cases}, from the file to the calls. */
class CasesTest {

  @RegisterExtension final RetryLog log = new RetryLog();

  /** Throws these in turn, and the last one from then on. */
  private static int calls(ApplicationContext context, String name, Exception... failures) {
    AtomicInteger calls = new AtomicInteger();
    Retry retry = context.getBean(Retries.class).get(name);
    assertThatThrownBy(
            () ->
                retry.run(
                    () -> {
                      throw failures[Math.min(calls.incrementAndGet(), failures.length) - 1];
                    }))
        .isNotNull();
    return calls.get();
  }

  @Test
  void aCaseHasItsOwnWaitsAndCountsItsOwnFailures() {
    app("""
        retry.strategies:
          api: {type: constant, delay: 1s, retry-on: java.sql.SQLException, cases: [busy, io]}
          busy: {type: linear, delay: 5s, max-attempts: 9, retry-on-status: 429}
          io: {type: constant, delay: 2s, retry-on: java.io.IOException}
        """)
        .run(
            context -> {
              var busy = new HttpClientErrorException(HttpStatus.TOO_MANY_REQUESTS);
              var io = new UncheckedIOException(new IOException());
              assertThat(calls(context, "api", busy, busy, io, busy, new SQLException()))
                  .isEqualTo(7);
              assertThat(waits(context))
                  .map(Duration::toSeconds)
                  .containsExactly(5L, 10L, 2L, 15L, 1L, 1L);
              assertThat(log.warnings()).singleElement().asString().contains("gave up");
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                   | {cases: io}               | {give-up-after: 1h}       | 3
          {}                                   | {cases: io}               | {give-up-after: 1ms, max-attempts: 5} | 5
          {}                                   | {cases: io}               | {type: never}             | 1
          {}                                   | {cases: io, type: never}  | {max-attempts: 5}         | 1
          {}                                   | {cases: io}               | {max-attempts: 5, cases: other} | 5
          {cases: io}                          | {max-attempts: 2}         | {max-attempts: 5}         | 5
          {cases: io}                          | {max-attempts: 2, cases: none} | {max-attempts: 5}    | 2
          {max-attempts: 4}                    | {max-attempts: 2, cases: IO} | {delay: 1s}            | 4
          """)
  void aCaseSuppliesOnlyItsWaitsAndItsAttempts(String defaults, String api, String io, int calls) {
    app("retry: {defaults: %s, strategies: {api: %s, io: %s, io.retry-on: java.io.IOException, other: {retry-on: java.io.IOException, max-attempts: 9}}}"
            .formatted(defaults, api, io))
        .run(context -> assertThat(calls(context, "api", new IOException())).isEqualTo(calls));
  }

  @Test
  void aCaseMayHaveABean() {
    app("retry.strategies: {api.cases: io, io: {retry-on: java.io.IOException, max-attempts: 3}}")
        .withBean("io", Strategy.class, () -> Strategy.constant(ofSeconds(7)))
        .run(
            context -> {
              assertThat(calls(context, "api", new IOException())).isEqualTo(3);
              assertThat(waits(context)).containsExactly(ofSeconds(7), ofSeconds(7));
            });
  }

  @Test
  void anEndlessBeanNeedsMaxAttemptsToBeACase() {
    assertThat(
            refusal(
                app("retry.strategies: {api.cases: io, io: {retry-on: java.io.IOException, give-up-after: 1m}}")
                    .withBean("io", Strategy.class, Strategy::always)))
        .contains(
            "a problem:",
            "retry.strategies.api.cases (",
            "would retry for ever",
            "Set retry.strategies.io.max-attempts");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          delay: 1s                                            | does not say what failures it takes
          retry-on: []                                         | Set retry.strategies.io.retry-on or retry-on-status
          retry-on: java.util.concurrent.CancellationException | can never match
          retry-on: java.lang.AssertionError                   | can never be retried
          retry-on: no.Such                                    | is not on the class path
          """)
  void aCaseThatTakesNothingIsOneProblem(String keys, String words) {
    assertThat(
            refusal(
                app(
                    "retry: {defaults.retry-on: java.io.IOException, strategies: {api.cases: io, io: {"
                        + keys
                        + "}}}")))
        .contains("a problem:", words);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"cases: [wide, narrow]", "cases: eof, do-not-retry-on: java.io.IOException"})
  void aCaseThatIsNeverReachedStopsStartUp(String keys) {
    var app =
        app(
            """
        retry.strategies:
          api: {%s}
          wide: {retry-on: java.io.IOException, retry-on-status: 4xx}
          narrow: {retry-on: java.io.EOFException, retry-on-status: 429}
          eof: {retry-on: java.io.EOFException}
        """
                .formatted(keys));

    assertThat(refusal(app))
        .contains(
            "a problem:", "retry.strategies.api.cases (", "can never match", "narrower case first");
  }
}
