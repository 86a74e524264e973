package dev.retry.spring.config;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.Strategy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefusedSettingsTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          max-retries: 2          | max-retries    | is not a known key. | Write max-attempts: 3, which counts the first call too.
          max-atempts: 2          | max-atempts    | is not a known key. | Did you mean "max-attempts"? The keys are type, delay,
          wait-duration: 1s       | wait-duration  | is not a known key. | Did you mean "delay"?
          backoff: {delay: 1s}    | backoff.delay  | is not a known key. | They are not nested
          enabled: false          | enabled        | is not a known key. | Write type: never
          max-attempts: 0         | max-attempts   | cannot be "0".      | at least 1, or -1 for no limit
          max-attempts: -2        | max-attempts   | cannot be "-2".     | at least 1, or -1 for no limit
          max-attempts: 2.5       | max-attempts   | cannot be "2.5".    | the calls in all
          max-attempts: 9999999999| max-attempts   | cannot be "9999999999". | the calls in all
          max-attempts: [2]       | max-attempts   | is a list.          | the calls in all
          delay: -1s              | delay          | cannot be "-1s".    | such as 500ms or 2s
          delay: 1.5s             | delay          | cannot be "1.5s".   | a whole number and a unit
          delay: soon             | delay          | cannot be "soon".   | such as 500ms or 2s
          delay: '${NOT_SET}'     | delay          | a placeholder in it has no value. | such as 500ms
          give-up-after: 0        | give-up-after  | cannot be "0".      | a positive duration
          multiplier: 0.5         | multiplier     | cannot be "0.5".    | at least 1
          multiplier: .NaN        | multiplier     | cannot be "NaN".    | at least 1
          jitter: off             | jitter         | cannot be "false".  | Write one of none, full, equal.
          type: fixed             | type           | cannot be "fixed".  | one of exponential, constant, linear, always, never.
          rethrow-last: maybe     | rethrow-last   | cannot be "maybe".  | Write true or false.
          budget: 10              | budget         | cannot be "10".     | such as 10% or 0.1
          budget: 0%              | budget         | cannot be "0%".     | above 0
          budget-tokens: 5        | budget-tokens  | has no effect without a budget. | Add retry.strategies.api.budget
          retry-on: IOException   | retry-on       | the class IOException is not on the class path. | full names
          retry-on: java.lang.String | retry-on    | java.lang.String is not a Throwable. | exception classes
          retry-on: java.lang.AssertionError | retry-on | can never be retried: an Error is always a hard stop. | Remove it
          max-delay: 50ms         | max-delay      | is 50ms, below the default of retry.strategies.api.delay, which is 100ms. | Lower the delay
          type: constant, multiplier: 2 | multiplier | has no effect on the type constant. | Remove the key
          type: linear, jitter: full | jitter      | has no effect on the type linear. | change retry.strategies.api.type
          type: always, delay: 1s | delay          | has no effect on the type always. | Remove the key
          type: ne-ver            | type           | cannot be "ne-ver". | Write one of
          multiplier: 2d          | multiplier     | cannot be "2d".     | at least 1
          max-attempts: 1 0       | max-attempts   | cannot be "1 0".    | the calls in all
          max-attempts: none      | max-attempts   | cannot be "none".   | -1 for no limit
          after-commit: ignore    | after-commit   | cannot be "ignore". | Write one of warn, stop, retry.
          attempt-timeout: 0      | attempt-timeout | cannot be "0".     | a positive duration such as 500ms or 10s. To remove an inherited value, write none.
          circuit-breaker: 50     | circuit-breaker | cannot be "50".    | such as 50% or 0.5
          circuit-breaker: 0      | circuit-breaker | cannot be "0".     | above 0
          circuit-breaker: 1, circuit-window: 0 | circuit-window | cannot be "0". | from 1 to
          circuit-breaker: 1, circuit-open-for: 0s | circuit-open-for | cannot be "0s". | a positive duration
          circuit-window: 5       | circuit-window | has no effect without a circuit-breaker. | Add retry.strategies.api.circuit-breaker, such as 50%.
          circuit-breaker: none, circuit-open-for: 1s | circuit-open-for | has no effect without a circuit-breaker. | Add
          retry-on-status: [429, 200] | retry-on-status | cannot be "429,200". | "200" is not the status of a failure.
          retry-on-status: UNAVAILBLE | retry-on-status | cannot be "UNAVAILBLE". | UNAVAILABLE
          cases: apj              | cases          | names "apj", which does not exist. | Did you mean "api"?
          pointcut: execution(    | pointcut       | cannot be "execution(": | Write an AspectJ expression
          pointcut: bean(client)  | pointcut       | bean(...) is not supported | Write an AspectJ expression
          pointcut: within(no.Such) | pointcut     | no match for this type name: no.Such | Write an AspectJ expression
          """)
  void aBadKeyStopsStartUpWithItsPlaceAndCure(String keys, String key, String what, String cure) {
    assertThat(refusal(app("retry.strategies.api: {" + keys + "}")))
        .startsWith("The retry set-up has a problem:")
        .containsSubsequence(
            "retry.strategies.api." + key + " (", "application.yml] - 1:", what, "\n", cure);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {defaults: {pointcut: within(a..*)}}        | would be inherited by every strategy
          {defaults: {dealy: 1s}}                     | Did you mean "delay"?
          {defaults: 3}                               | is not a known key
          {defaults: {type: constant, jitter: none}}  | has no effect on the type constant
          {strategies: {max-attempts: 3}}             | Write retry.strategies.<name>.<key>
          {strategies: [{name: api}]}                 | is not a known key
          {strategies: {default: {delay: 1s}}}        | Move its keys to retry.defaults
          {strategies: {a-b: {delay: 1}, a_b: {delay: 2, max-delay: 3}, aB: {maxDelay: 4}}, shutdown-grace: x} | retry.shutdown-grace
          {enabled: perhaps}                          | Write true or false
          {endpoint.writable: perhaps}                | Write true or false
          {advice-order: first}                       | Write a whole number
          """)
  void soDoesABadKeyOutsideAnEntry(String yaml, String words) {
    assertThat(refusal(app("retry: " + yaml))).contains(words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          retry:/  endpoint:/    writable:~true        | retry.endpoint.writable
          retry:/  enabled:~false                      | retry.enabled
          retry:/  enabled:false                       | retry.enabled
          retry:/  enabled = false                     | retry.enabled
          retry: {enabled:~false}                      | retry.enabled
          retry:/  durable:/    threads:0              | retry.durable.threads
          retry:/  defaults:/    type:~never           | retry.defaults.type
          retry:/  strategies:/    api:/      type:never | retry.strategies.api.type
          """)
  void aKeyThatYamlReadsAsATextIsRefusedWithTheCause(String lines, String key) {
    assertThat(refusal(app(lines.replace('/', '\n').replace('~', '\u00a0'))))
        .startsWith("The retry set-up has a problem:")
        .containsSubsequence(key + " (", "application.yml", "an ordinary space");
  }

  @ParameterizedTest
  @ValueSource(strings = {"retry:\n~~enabled: false", "retry:\n  endpoint:\n  ~~writable: true"})
  void soIsOneThatIsIndentedWithNoBreakSpaces(String lines) {
    assertThat(refusal(app(lines.replace('~', '\u00a0')))).contains("indented with no-break");
  }

  @Test
  void anInheritedCapBelowTheDelayNamesBothKeys() {
    assertThat(refusal(app("retry: {defaults.max-delay: 5s, strategies.slow.delay: 10s}")))
        .containsSubsequence(
            "retry.defaults.max-delay", "is 5s, below retry.strategies.slow.delay", "which is 10s");
  }

  @Test
  void aRetryOnTypeThatTheDefaultsForbidNamesBothKeys() {
    assertThat(
            refusal(
                app(
                    "retry: {defaults.do-not-retry-on: java.io.IOException, strategies.api.retry-on: java.io.EOFException}")))
        .containsSubsequence(
            "retry.strategies.api.retry-on",
            "java.io.EOFException",
            "retry.defaults.do-not-retry-on",
            "java.io.IOException");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"type: constant", "delay: 1s", "max-delay: 1s", "multiplier: 3", "jitter: none"})
  void aWaitKeyOnAnEntryThatHasABeanIsRefused(String key) {
    assertThat(
            refusal(
                app("retry.strategies.api: {" + key + "}")
                    .withBean("api", Strategy.class, Strategy::never)))
        .contains("the Strategy bean of that name supplies the waits");
  }

  @Test
  void twoBeansWithOneNameAndABeanNamedDefaultAreRefused() {
    assertThat(
            refusal(
                app()
                    .withBean("myApi", Strategy.class, Strategy::never)
                    .withBean("my-api", Strategy.class, Strategy::never)
                    .withBean("default", Strategy.class, Strategy::never)))
        .contains(
            "\"myApi\" and \"my-api\" have the same name", "A Strategy bean is named \"default\"");
  }

  @Test
  void aMistypedLimitIsOneProblemAndNotAlsoAMissingLimit() {
    assertThat(
            refusal(
                app("retry.strategies.api.max-retries: 2")
                    .withBean("api", Strategy.class, Strategy::always)))
        .startsWith("The retry set-up has a problem:");
  }
}
