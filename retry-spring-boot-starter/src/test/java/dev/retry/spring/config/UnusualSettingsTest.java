package dev.retry.spring.config;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;

import dev.retry.Retry;
import dev.retry.Strategy;
import dev.retry.spring.Retries;
import dev.retry.spring.fixture.Flaky;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Names that Spring does not pass on as they are, and values at the ends of their ranges. */
class UnusualSettingsTest {

  private static void assertCalls(ApplicationContextRunner app, String name, int calls) {
    app.run(
        context -> {
          Retry retry = context.getBean(Retries.class).get(name);
          Flaky down = Flaky.down();
          assertThatRuntimeException().isThrownBy(() -> retry.call(down::call));
          assertThat(down.calls()).isEqualTo(calls);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"zählung", "支付", "api/v2"})
  void aNameThatSpringWouldCutIsRefusedUnlessItIsInBrackets(String name) {
    var bean = Strategy.maxAttempts(9, Strategy.always());
    assertThat(
            refusal(
                app("retry.strategies." + name + ".max-attempts: 2")
                    .withBean(name, Strategy.class, () -> bean)))
        .contains(
            "a problem",
            "retry.strategies." + name + ".max-attempts (",
            "Put the name in brackets");
    assertCalls(
        app("retry.strategies: {'[" + name + "]': {max-attempts: 2}}")
            .withBean(name, Strategy.class, () -> bean),
        name,
        2);
  }

  @Test
  void aVariableAloneCanDefineANameOfSeveralWords() {
    var variables =
        new SystemEnvironmentPropertySource(
            "test-systemEnvironment", Map.of("RETRY_STRATEGIES_PAYMENT_GATEWAY_MAX_ATTEMPTS", "7"));
    assertCalls(
        app()
            .withInitializer(
                context -> context.getEnvironment().getPropertySources().addFirst(variables)),
        "paymentGateway",
        7);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "delay: 0",
        "delay: 0, max-delay: 0",
        "type: linear, delay: 0",
        "type: constant, delay: 0",
        "delay: 99999999999d",
        "give-up-after: 99999999999d",
        "max-retry-after: 0",
        "multiplier: 1e300",
        "budget: 0.0000001%",
        "budget: 100%, budget-tokens: 100000000",
        "attempt-timeout: 99999999999d",
        "circuit-breaker: 0.0000001%, circuit-window: 100000, circuit-open-for: 99999999999d"
      })
  void whatStartUpAcceptsTheCoreAccepts(String keys) {
    assertCalls(app("retry.defaults: {max-attempts: 2, " + keys + "}"), "default", 2);
  }

  @Test
  void neverUnderTheDefaultsIsInheritedLikeAnyOtherType() {
    var app =
        app("retry: {defaults.type: never, strategies: {own.type: always, heir.max-attempts: 5}}");
    assertCalls(app, "heir", 1);
    assertCalls(app, "own", 3);
  }
}
