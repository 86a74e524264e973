package dev.retry.spring.strategy;

import static dev.retry.spring.fixture.Apps.app;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.jayway.jsonpath.JsonPath;
import dev.retry.Outcome;
import dev.retry.Retry;
import dev.retry.RetryLimitExceededException;
import dev.retry.Strategy;
import dev.retry.internal.spi.Guard;
import dev.retry.spring.Retries;
import dev.retry.spring.RetrySettings;
import dev.retry.spring.config.Problems;
import dev.retry.spring.fixture.Apps;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.fixture.RetryLog;
import dev.retry.spring.observe.RetryEndpoint;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** Which limits reach a stored call. The tests run its retry in place, on a virtual clock. */
class StoredLimitsTest {

  private static final String RECOMMENDED =
      "max-attempts: 3, budget: 10%, give-up-after: 10s, after-commit: stop";

  @RegisterExtension final RetryLog log = new RetryLog();

  private static ApplicationContextRunner mail(String keys) {
    return app(
        """
        management.endpoints.web.exposure.include: retry
        retry:
          defaults: {%s}
          strategies:
            mail: {%s}
        """
            .formatted(RECOMMENDED, keys));
  }

  private static Retry stored(ApplicationContext context, String strategy, boolean hasDeadline) {
    var problems = new Problems();
    var use =
        new NamedStrategy.Use(
            "Mail.send",
            List.of(),
            List.of(),
            Guard.NONE,
            new NamedStrategy.Stored("send", hasDeadline));
    Retry retry = context.getBean(StrategyRegistry.class).find(strategy).retryFor(use, problems);
    problems.throwIfAny();
    return retry;
  }

  private static Retry stored(ApplicationContext context) {
    return stored(context, "mail", false);
  }

  /** Counts the attempts of a call whose dependency recovers after 99 failures. */
  private static int attempts(Retry retry) {
    Flaky flaky = new Flaky(99);
    var unused = catchThrowable(() -> retry.call(flaky::call));
    return flaky.calls();
  }

  private static Object shown(ApplicationContext context, String path) {
    return JsonPath.read(context.getBean(RetryEndpoint.class).strategy("mail"), path);
  }

  @Test
  void theRecommendedDefaultsLeaveAStoredCallItsWholeDay() {
    mail("delay: 10s, max-delay: 30m, give-up-after: 24h")
        .run(
            context -> {
              assertThatThrownBy(() -> stored(context).call(Flaky.down()::call))
                  .isInstanceOfSatisfying(
                      RetryLimitExceededException.class,
                      limit -> assertThat(limit.outcome()).isEqualTo(Outcome.TIME_EXHAUSTED));
              assertThat(Apps.waits(context).stream().reduce(Duration.ZERO, Duration::plus))
                  .isBetween(ofMinutes(23 * 60 + 30), ofHours(24));
            });
    assertThat(log.infos())
        .containsExactly(
            "The durable call \"send\" (strategy mail) is retried until 24h after the first attempt; waits from 10s to 30m.");
    assertThat(log.warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"max-attempts, 1", "give-up-after, 1ms", "budget-tokens, 1", "max-retry-after, 0s"})
  void anOverrideOfTheDefaultsDoesNotReachAStoredCall(String key, String value) {
    mail("type: constant, delay: 1s, give-up-after: 20s")
        .run(
            context -> {
              Retry retry =
                  stored(context).toBuilder()
                      .retryAfter(failure -> Optional.of(ofMillis(1)))
                      .build();
              context.getBean(RetrySettings.class).override("default", key, value);
              assertThat(attempts(retry)).isEqualTo(21);
            });
    assertThat(log.infos()).filteredOn(line -> line.startsWith("The durable call")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"'max-attempts: 50', 50", "'max-attempts: 50, budget: 20%', 11"})
  void onlyABudgetOnItsOwnEntryBindsAStoredCall(String keys, int attempts) {
    mail("type: always, " + keys)
        .run(context -> assertThat(attempts(stored(context))).isEqualTo(attempts));
  }

  @Test
  void storedCallsLeaveTheInheritedBudgetToWaitingCallers() {
    mail("type: always, max-attempts: 50")
        .run(
            context -> {
              assertThat(attempts(stored(context))).isEqualTo(50);
              assertThat(attempts(context.getBean(Retries.class).get("mail"))).isEqualTo(11);
            });
  }

  @Test
  void aBeanLimitsAStoredCallWithoutTheInheritedAttempts() {
    mail("")
        .withBean("mail", Strategy.class, () -> Strategy.maxAttempts(7, Strategy.always()))
        .run(context -> assertThat(attempts(stored(context))).isEqualTo(7));
  }

  @Test
  void aDeadlineIsALimitAndBringsNoHiddenNumberOfAttempts() {
    mail("type: constant, delay: 90s")
        .run(
            context -> {
              assertThatThrownBy(() -> stored(context))
                  .hasMessageContainingAll("has no limit of its own", "deadline");
              assertThat(attempts(stored(context, "mail", true))).isEqualTo(100);
            });
    assertThat(log.infos())
        .singleElement()
        .asString()
        .endsWith("until its deadline; waits of 90s.");
  }

  @Test
  void aUsersFunctionWithNoOtherLimitKeepsTheInheritedOneWithAWarning() {
    mail("")
        .withBean("mail", Strategy.class, () -> attempt -> ofSeconds(1))
        .run(
            context -> {
              assertThat(attempts(stored(context))).isEqualTo(3);
              assertThat(attempts(stored(context, "mail", true))).isEqualTo(100);
            });
    assertThat(log.warnings())
        .singleElement()
        .asString()
        .contains(
            "\"send\" has no limit of its own",
            "retry.defaults.max-attempts (",
            "Set retry.strategies.mail.max-attempts");
  }

  @Test
  void aDurableMethodThatNamesNoStrategyKeepsTheAttemptsOfTheDefaultsWithAWarning() {
    mail("").run(context -> assertThat(attempts(stored(context, "default", false))).isEqualTo(3));
    assertThat(log.warnings()).singleElement().asString().contains("Name a strategy");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      give-up-after: 20s | type: constant, delay: 2s                  | 11
      give-up-after: 20s | type: constant, delay: 2s, max-attempts: 5 | 5
      max-attempts: 8    | type: constant, delay: 2s                  | 8
      max-attempts: 8    | type: always, max-attempts: 30             | 30
      max-attempts: 8    | type: never                                | 1
      """)
  void aCaseEndsAtItsOwnAttemptsOrElseAtTheLimitOfTheName(String name, String taker, int attempts) {
    mail("cases: busy, "
            + name
            + "}\n    busy: {retry-on: java.lang.IllegalStateException, "
            + taker)
        .run(context -> assertThat(attempts(stored(context))).isEqualTo(attempts));
  }

  @Test
  void switchingTheDefaultsOffDoesNotEndAStoredCallThroughItsCase() {
    mail("type: always, max-attempts: 8, cases: busy}\n    busy: {retry-on: java.lang.IllegalStateException")
        .run(
            context -> {
              context.getBean(RetrySettings.class).override("default", "type", "never");
              assertThat(attempts(stored(context))).isEqualTo(8);
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      max-attempts: 4                                 | until it has made 4 attempts; waits from 100ms to 400ms.
      type: always, max-attempts: -1                  | for ever; no waits.
      type: linear, delay: 1m, give-up-after: 2d      | until 48h after the first attempt; waits from 1m upwards.
      delay: 1h, max-attempts: 9, give-up-after: 90m  | until it has made 9 attempts or until 90m after the first attempt; waits of 1h.
      """)
  void oneLineSaysWhatTheSettingsComeTo(String keys, String line) {
    mail(keys).run(context -> assertThat(List.of(stored(context), stored(context))).hasSize(2));
    assertThat(log.infos())
        .containsExactly("The durable call \"send\" (strategy mail) is retried " + line);
  }

  @Test
  void aStoredCallWaitsAtMostADayForOneResponse() {
    mail("max-attempts: 3")
        .run(
            context -> {
              assertThat(attempts(askedToWaitForDecades(stored(context)))).isEqualTo(3);
              assertThat(Apps.waits(context)).containsExactly(ofHours(24), ofHours(24));
            });
  }

  @Test
  void itsOwnMaxRetryAfterEndsAStoredCallThatIsAskedForMore() {
    mail("max-attempts: 3, max-retry-after: 7d")
        .run(context -> assertThat(attempts(askedToWaitForDecades(stored(context)))).isOne());
  }

  private static Retry askedToWaitForDecades(Retry retry) {
    return retry.toBuilder().retryAfter(failure -> Optional.of(ofSeconds(999_999_999))).build();
  }

  @Test
  void theEndpointShowsWhatAppliesToStoredCalls() {
    mail("type: constant, delay: 1m, give-up-after: 1h")
        .run(
            context -> {
              var unused = stored(context);
              assertThat(shown(context, "$.settings.max-attempts.value")).isEqualTo("none");
              assertThat(shown(context, "$.settings.max-attempts.from"))
                  .asString()
                  .contains("stored calls ignore retry.defaults.max-attempts");
              assertThat(shown(context, "$.settings.budget.value")).isEqualTo("none");
              assertThat(shown(context, "$.settings.max-retry-after.value")).isEqualTo("86400s");
              assertThat(shown(context, "$.firstWaits.length()")).isEqualTo(5);
              assertThat(context.getBean(RetryEndpoint.class).strategy("mail"))
                  .doesNotContainKeys("tokensLeft", "storedCalls");
            });
  }

  @Test
  void theEndpointShowsBothKindsOfCallWhereANameHasBoth() {
    mail("type: constant, delay: 1m, give-up-after: 1h")
        .run(
            context -> {
              var unused = List.of(stored(context), context.getBean(Retries.class).get("mail"));
              assertThat(shown(context, "$.settings.max-attempts.value")).isEqualTo(3);
              assertThat(shown(context, "$.storedCalls.settings.max-attempts.value"))
                  .isEqualTo("none");
            });
  }
}
