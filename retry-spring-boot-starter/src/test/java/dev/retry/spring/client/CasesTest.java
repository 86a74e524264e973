package dev.retry.spring.client;

import static dev.retry.Outcome.ATTEMPTS_EXHAUSTED;
import static dev.retry.Outcome.HARD_STOP;
import static dev.retry.Outcome.SUCCESS;
import static dev.retry.Outcome.TIME_EXHAUSTED;
import static dev.retry.spring.client.Calls.ended;
import static dev.retry.spring.client.Calls.http;
import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.Strategy;
import dev.retry.spring.fixture.RetryLog;
import java.io.IOException;
import java.time.Duration;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.dao.CannotAcquireLockException;

class CasesTest {

  @RegisterExtension final RetryLog log = new RetryLog();

  private static final String YAML =
      """
      retry:
        strategies:
          payments:
            type: constant
            max-attempts: 3
            cases: throttled, conflicts
          throttled:
            retry-on-status: 429
            type: constant
            delay: 5s
            max-attempts: 10
          conflicts:
            retry-on: org.springframework.dao.ConcurrencyFailureException
            type: always
      """;

  private final Exception deadlock = new CannotAcquireLockException("deadlock");

  private static void with(String property, ThrowingConsumer<Calls> test) {
    Calls.in(app(YAML).withPropertyValues("retry." + property), test);
  }

  @Test
  void eachCaseHasItsOwnWaitsAndCount() {
    Calls.in(
        app(YAML),
        calls -> {
          assertThat(
                  calls.after(
                      http(429), http(503), http(429), http(429), http(503), http(429, "7")))
              .isEqualTo(ended(SUCCESS, 5000, 100, 5000, 5000, 100, 7000));
          assertThat(calls.attempts(http(429))).isEqualTo(10);
          assertThat(calls.attempts(deadlock)).isEqualTo(3);
          assertThat(calls.after(http(503), deadlock, http(503), deadlock, http(503)))
              .returns(ATTEMPTS_EXHAUSTED, Calls.Ended::outcome)
              .returns(5, Calls.Ended::attempts);
          assertThat(calls.after(http(429), http(404))).isEqualTo(ended(HARD_STOP, 5000));
        });
  }

  @Test
  void theFirstCaseThatNamesAFailureTakesIt() {
    var both = new CannotAcquireLockException("", http(429));
    Calls.in(app(YAML), calls -> assertThat(calls.attempts(both)).isEqualTo(10));
    with(
        "strategies.payments.cases=conflicts,throttled",
        calls -> assertThat(calls.attempts(both)).isEqualTo(3));
  }

  @Test
  void aCaseBeatsRetryOnAStatusListAndADefaultHardStop() {
    with(
        "strategies.payments.retry-on=java.io.IOException",
        calls -> assertThat(calls.attempts(http(429))).isEqualTo(10));
    with(
        "strategies.payments.retry-on-status=503",
        calls -> assertThat(calls.attempts(http(429))).isEqualTo(10));
    with(
        "strategies.throttled.retry-on-status=404",
        calls -> assertThat(calls.attempts(http(404))).isEqualTo(10));
  }

  @Test
  void theCallingNamesStopsAndTimeLimitBeatACase() {
    with(
        "strategies.payments.do-not-retry-on=java.io.IOException",
        calls -> assertThat(calls.after(new IOException(http(429)))).isEqualTo(ended(HARD_STOP)));
    with(
        "strategies.payments.type=never",
        calls -> assertThat(calls.after(http(429))).isEqualTo(ended(ATTEMPTS_EXHAUSTED)));
    with(
        "strategies.payments.give-up-after=12s",
        calls ->
            assertThat(calls.after(http(429), http(429), http(429)))
                .isEqualTo(ended(TIME_EXHAUSTED, 5000, 5000)));
  }

  @Test
  void aCasesOwnTimeLimitNeitherAppliesNorLiftsItsThreeAttempts() {
    Calls.with(
        "{cases: slow}\nretry.strategies.slow: {retry-on-status: 429, type: constant, delay: 5s, give-up-after: 1s}",
        calls ->
            assertThat(
                    calls.of(
                        () -> {
                          throw http(429);
                        }))
                .isEqualTo(ended(ATTEMPTS_EXHAUSTED, 5000, 5000)));
  }

  @Test
  void aCasesOwnCasesAreNotFollowed() {
    Calls.in(
        app(YAML)
            .withPropertyValues(
                "retry.strategies.payments.cases=conflicts",
                "retry.strategies.conflicts.cases=throttled"),
        calls -> assertThat(calls.after(http(429))).isEqualTo(ended(SUCCESS, 100)));
  }

  @Test
  void casesUnderDefaultsServeEveryNameThatDoesNotSayNone() {
    String shared =
        "\nretry.defaults.cases: throttled\nretry.strategies.throttled: {retry-on-status: 429, max-attempts: 5, type: always}";
    Calls.with("{}" + shared, calls -> assertThat(calls.attempts(http(429))).isEqualTo(5));
    Calls.with(
        "{cases: none}" + shared, calls -> assertThat(calls.attempts(http(429))).isEqualTo(3));
  }

  @Test
  void aCaseMayHaveABean() {
    Calls.in(
        Calls.app(
                "{cases: throttled}\nretry.strategies.throttled: {retry-on-status: 429, max-attempts: 4}")
            .withBean("throttled", Strategy.class, () -> Strategy.linear(Duration.ofSeconds(1))),
        calls ->
            assertThat(calls.after(http(503), http(429), http(429)))
                .isEqualTo(ended(SUCCESS, 100, 1000, 2000)));
  }

  @Test
  void anUnknownCaseStopsStartUpWithThePlaceAndTheCure() {
    assertThat(refusal(app(YAML.replace("cases: throttled", "cases: throtled"))))
        .contains(
            "retry.strategies.payments.cases",
            "application.yml",
            "throtled",
            "Did you mean \"throttled\"");
  }

  @Test
  void aCaseThatCanNeverMatchStopsStartUpWithThePlaceAndTheCure() {
    assertThat(refusal(app(YAML.replace("retry-on-status: 429", "rethrow-last: true"))))
        .contains(
            "retry.strategies.payments.cases", "application.yml", "throttled", "retry-on-status");
  }

  @Test
  void aCasesOwnStopsAndLongestWaitWarnThatTheyDoNotApply() {
    Calls.with(
        "{cases: files}\nretry.strategies.files: {retry-on: java.io.IOException, do-not-retry-on: java.io.EOFException, max-retry-after: 2m}",
        calls ->
            assertThat(log.warnings())
                .allMatch(warning -> warning.endsWith("Set it on the name that lists the case."))
                .map(warning -> warning.replaceFirst(" .*", ""))
                .containsExactly(
                    "retry.strategies.files.do-not-retry-on",
                    "retry.strategies.files.max-retry-after"));
  }
}
