package dev.retry.spring.config;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.refusal;
import static dev.retry.spring.fixture.Apps.waits;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.RetryLimitExceededException;
import dev.retry.Strategy;
import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.fixture.RetryLog;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.util.TestPropertyValues;

/** How a bean, its entry and the defaults combine. */
class LimitsTest {

  @RegisterExtension final RetryLog log = new RetryLog();

  static class Client {
    @Retryable("api")
    public String fetch(Flaky flaky) {
      return flaky.call();
    }
  }

  private static ApplicationContextRunner client(String retry, Strategy bean) {
    var app = app("retry: " + retry).withBean(Client.class);
    return bean == null ? app : app.withBean("api", Strategy.class, () -> bean);
  }

  private static void assertCalls(ApplicationContextRunner app, int expected) {
    app.run(
        context -> {
          Flaky flaky = new Flaky(99);
          var unused = catchThrowable(() -> context.getBean(Client.class).fetch(flaky));
          assertThat(flaky.calls()).isEqualTo(expected);
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {strategies.api.type: constant}                                                  | 3
          {strategies.api: }                                                               | 3
          {strategies.api.type: always, defaults.max-attempts: 6}                          | 6
          {strategies.api.max-attempts: 2, defaults.max-attempts: 6}                       | 2
          {strategies.api.max-attempts: -1}                                                | 100
          {strategies.api: {type: constant, delay: 1s, give-up-after: 9s}}                 | 10
          {strategies.api: {type: constant, delay: 1s}, defaults.give-up-after: 9s}        | 3
          {strategies.api: {type: constant, delay: 1s}, defaults.give-up-after: 1s}        | 2
          {strategies.api: {type: never, delay: 1s, max-attempts: 5}}                      | 1
          {strategies.api.type: constant, defaults: {multiplier: 3, max-delay: 100ms}}     | 3
          {strategies.api: {max-attempts: -1, type: always, budget: 10%, budget-tokens: 4}} | 5
          """)
  void anEntryWithoutABeanMakesThreeAttemptsUnlessItSaysOtherwise(String retry, int calls) {
    assertCalls(client(retry, null), calls);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                              | 8
          {strategies.api.max-attempts: 5}                | 5
          {strategies.api.max-attempts: 20}               | 8
          {defaults.max-attempts: 4}                      | 4
          {defaults: {delay: 1h, give-up-after: 5s}}      | 6
          {strategies.api.type: never}                    | 1
          {enabled: false}                                | 1
          """)
  void aBeanIsLimitedByItselfAndByWhatIsWritten(String retry, int calls) {
    assertCalls(client(retry, Strategy.maxAttempts(8, Strategy.constant(ofSeconds(1)))), calls);
  }

  @Test
  void aBuiltInBeanWithNoLimitStopsStartUp() {
    assertThat(refusal(client("{}", Strategy.exponential(ofMillis(100), ofSeconds(30)))))
        .contains(
            "The Strategy bean \"api\" is exponential(100ms, 30s, 2.0, FULL), which has no limit",
            "Set retry.strategies.api.max-attempts",
            "max-attempts: -1");
  }

  @Test
  void unlessThatIsMeantOrTheBeanIsAFunction() {
    assertCalls(client("{strategies.api.max-attempts: -1}", Strategy.always()), 100);
    assertCalls(client("{}", attempt -> Duration.ZERO), 100);
  }

  @Test
  void anEndlessBeanThatOnlyRetriesUsesIsRefusedThere() {
    app()
        .withBean("api", Strategy.class, Strategy::always)
        .run(
            context ->
                assertThatIllegalStateException()
                    .isThrownBy(() -> context.getBean(Retries.class).get("api"))
                    .withMessageContaining("has no limit"));
  }

  @Test
  void switchingOffWarnsAndKeepsTheExceptionType() {
    client("{enabled: false}", Strategy.always())
        .run(
            context -> {
              assertThat(log.warnings())
                  .singleElement()
                  .asString()
                  .startsWith("retry.enabled (")
                  .endsWith("nothing is retried.");
              assertThatThrownBy(() -> context.getBean(Client.class).fetch(Flaky.down()))
                  .isInstanceOf(RetryLimitExceededException.class);
            });
  }

  @Test
  void theDefaultCapGrowsToALongDelay() {
    client("{strategies.api: {delay: 1m, jitter: none}}", null)
        .run(
            context -> {
              context.getBean(Client.class).fetch(new Flaky(2));
              assertThat(waits(context)).containsExactly(ofMinutes(1), ofMinutes(1));
            });
  }

  @Test
  void eachNameHasOneBudgetForMethodsAndPlainCode() {
    client(
            "{defaults: {type: always, budget: 10%, budget-tokens: 2}, strategies.api.max-attempts: 9}",
            null)
        .run(
            context -> {
              Retries retries = context.getBean(Retries.class);
              var unused = catchThrowable(() -> context.getBean(Client.class).fetch(Flaky.down()));
              assertThatThrownBy(() -> retries.get("api").call(new Flaky(1)::call))
                  .hasMessageContaining("budget");
              assertThat(retries.get("default").call(new Flaky(1)::call)).isEqualTo("ok");
            });
  }

  @Test
  void settingsAreReadOnce() {
    client("{strategies.api.max-attempts: 2}", null)
        .run(
            context -> {
              TestPropertyValues.of("retry.strategies.api.max-attempts=9")
                  .applyTo(context.getEnvironment());
              assertThatThrownBy(
                      () -> context.getBean(Retries.class).get("api").call(Flaky.down()::call))
                  .hasMessageContaining("after 2 attempts");
            });
  }
}
