package dev.retry.spring.strategy;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.RetryLimitExceededException;
import dev.retry.Strategy;
import dev.retry.spring.Retries;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.fixture.RetryLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingWarningsTest {

  @RegisterExtension final RetryLog log = new RetryLog();

  @Test
  void aBeanThatTheDefaultsCutShortIsNamedOnceAtStartUp() {
    app("retry.defaults.max-attempts: 3")
        .withBean("api", Strategy.class, () -> Strategy.maxAttempts(7, Strategy.always()))
        .run(
            context -> {
              Flaky down = Flaky.down();
              assertThatThrownBy(() -> context.getBean(Retries.class).get("api").call(down::call))
                  .isInstanceOf(RetryLimitExceededException.class);
              assertThat(down.calls()).isEqualTo(3);
            });
    assertThat(log.warnings())
        .filteredOn(line -> !line.contains("gave up"))
        .singleElement()
        .asString()
        .contains(
            "\"api\" is maxAttempts(7, ",
            "retry.defaults.max-attempts (",
            "is 3",
            "retry.strategies.api.max-attempts: -1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "retry.defaults.max-attempts: 7",
        "retry: {defaults.max-attempts: 3, strategies.api.max-attempts: 4}",
        "retry: {defaults.max-attempts: 3, strategies.api.max-attempts: -1}"
      })
  void aBeanThatIsNotCutShortByTheDefaultsGetsNoLine(String yaml) {
    app(yaml)
        .withBean("api", Strategy.class, () -> Strategy.maxAttempts(7, Strategy.always()))
        .run(context -> assertThat(context).hasNotFailed());
    assertThat(log.warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "retry: {maxAttempts: 5, strategies.api.max-attempts: '${retry.maxAttempts}'}",
        "retry: {max-attempts: 5, defaults.max-attempts: '${retry.max-attempts:9}'}",
        "retry: {maxAttempts: 5, strategies.api.max-attempts: '${absent:${retry.maxAttempts}}'}",
        "retry: {mail.max-attempts: 5, strategies.api.max-attempts: '${retry.mail.max-attempts}'}",
        "{app.tries: '${retry.maxAttempts}', retry: {maxAttempts: 5, defaults.max-attempts: '${app.tries}'}}"
      })
  void aPropertyThatASettingReadsIsNotCalledIneffective(String yaml) {
    app(yaml).run(context -> assertThat(context).hasNotFailed());
    assertThat(log.warnings()).isEmpty();
  }

  @Test
  void aNearMissBesideAPropertyThatIsReadStillGetsItsWarning() {
    app("retry: {maxAttempts: 5, delay: 1s, defaults.max-attempts: '${retry.maxAttempts}'}")
        .run(context -> assertThat(context).hasNotFailed());
    assertThat(log.warnings()).singleElement().asString().startsWith("retry.delay (");
  }

  @Test
  void sharingARetryAfterThatIsNeverReadGetsAWarning() {
    app("retry.strategies.api: {share-retry-after: true, built-in-rules: false}")
        .run(context -> assertThat(context).hasNotFailed());
    assertThat(log.warnings()).singleElement().asString().contains("no Retry-After is read");
  }
}
