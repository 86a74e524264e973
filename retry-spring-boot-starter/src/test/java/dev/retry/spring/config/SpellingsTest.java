package dev.retry.spring.config;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.waits;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.RetryLimitExceededException;
import dev.retry.Strategy;
import dev.retry.spring.Retries;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.fixture.RetryLog;
import dev.retry.spring.strategy.StrategyRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.ConfigDataApplicationContextInitializer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Configuration as people write it gives the same result as the clean form. */
class SpellingsTest {

  @RegisterExtension final RetryLog log = new RetryLog();

  private static ApplicationContextRunner withVariables(
      ApplicationContextRunner app, Map<String, Object> variables) {
    return app.withInitializer(
        context ->
            context
                .getEnvironment()
                .getPropertySources()
                .addFirst(
                    new SystemEnvironmentPropertySource("test-systemEnvironment", variables)));
  }

  private static Entry defaults(ApplicationContext context) {
    return context.getBean(StrategyRegistry.class).settings().defaults();
  }

  private static void assertWaits(ApplicationContextRunner app, String name, long... millis) {
    app.run(
        context -> {
          assertThatThrownBy(
                  () -> context.getBean(Retries.class).get(name).call(Flaky.down()::call))
              .isInstanceOf(RetryLimitExceededException.class);
          assertThat(waits(context))
              .containsExactlyElementsOf(
                  LongStream.of(millis).mapToObj(Duration::ofMillis).toList());
        });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{payment-gateway: {type: constant, delay: 500, max-attempts: 2}}",
        "{paymentGateway: {type: CONSTANT, delay: 500ms, maxAttempts: 2}}",
        "{payment_gateway: {type: Constant, delay: PT0.5S, max_attempts: '2'}}",
        "{'[Payment-Gateway]': {type: ' constant ', delay: '500MS ', MAX-ATTEMPTS: ' 2'}}",
        "{payment-gateway\u00a0: {type\u00a0: constant\u00a0, delay: \u00a0500, max-attempts: 2\u202f}}",
        "{payment-gateway.type: constant, paymentGateway.delay: '${NOT_SET:500}', paymentgateway.max-attempts: 2}",
        "{payment-gateway: {type: constant, delay: 500, max-attempts: 2, budget: , give-up-after: '${NOT_SET:}', retry-on: []}}"
      })
  void everySpellingInYamlIsTheSameStrategy(String strategies) {
    assertWaits(app("retry.strategies: " + strategies), "payment-gateway", 500);
  }

  @Test
  void aPlaceholdersDefaultWorksLikeALiteral() {
    assertWaits(
        app("retry.defaults: {delay: '${D:600}', multiplier: 2, jitter: none, max-attempts: 4}"),
        "default",
        600,
        1200,
        2400);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "RETRY_STRATEGIES_PAYMENTGATEWAY_MAXATTEMPTS",
        "RETRY_STRATEGIES_PAYMENT_GATEWAY_MAX_ATTEMPTS"
      })
  void aVariableOverridesTheFileAndLimitsTheBean(String variable) {
    var app =
        app("retry.strategies.payment-gateway.max-attempts: 9")
            .withBean("paymentGateway", Strategy.class, () -> Strategy.constant(ofMillis(7)));
    assertWaits(withVariables(app, Map.of(variable, "3")), "payment-gateway", 7, 7);
  }

  @Test
  void aVariablesLongestKeyWins() {
    var app = app("retry.strategies.api: {type: linear, delay: 1s}");
    assertWaits(
        withVariables(app, Map.of("RETRY_STRATEGIES_API_MAX_DELAY", "1500")), "api", 1000, 1500);
  }

  @Test
  void aProfilesFileOverridesTheMainOne(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("application.yml"),
        "retry.strategies.my-api: {type: constant, delay: 1s, max-attempts: 2}");
    Files.writeString(
        folder.resolve("application-fast.properties"), "retry.strategies.myApi.delay = 5ms  \r\n");
    assertWaits(
        app()
            .withPropertyValues(
                "spring.config.location=" + folder.toUri(), "spring.profiles.active=fast")
            .withInitializer(new ConfigDataApplicationContextInitializer()),
        "my-api",
        5);
  }

  static Stream<ApplicationContextRunner> lists() {
    String both = "java.io.IOException, java.lang.IllegalStateException";
    return Stream.of(
        app("retry.defaults.do-not-retry-on: [" + both + "]"),
        app("retry.defaults.doNotRetryOn: " + both + ","),
        withVariables(app(), Map.of("RETRY_DEFAULTS_DONOTRETRYON", both)),
        withVariables(
            app("retry.defaults.do-not-retry-on: [a.B, c.D, e.F]"),
            Map.of(
                "RETRY_DEFAULTS_DONOTRETRYON_0",
                "java.io.IOException",
                "RETRY_DEFAULTS_DONOTRETRYON_1",
                "java.lang.IllegalStateException")));
  }

  @ParameterizedTest
  @MethodSource("lists")
  void aListAndCommasAreTheSame(ApplicationContextRunner app) {
    app.run(
        context ->
            assertThat(new FailureFilters(defaults(context)).doNotRetryOn().keySet())
                .containsExactly(IOException.class, IllegalStateException.class));
  }

  @ParameterizedTest
  @ValueSource(strings = {"10%", "10 %", "0.1", ".1", "'10.0%'"})
  void aBudgetIsAPercentageOrAShare(String budget) {
    app("retry.defaults.budget: " + budget)
        .run(context -> assertThat(defaults(context).values().budget().value()).isEqualTo(0.1));
  }

  @Test
  void theApplicationsOwnKeysUnderThePrefixAreLeftAlone() {
    withVariables(
            app(
                "retry: {foo: bar, mail: {count: [1, 2]}, endpoint.url: 'http://x', note: 'enabled:no', durable: {delay: 1s, threads: 2}, defaults: , strategies: {}}"),
            Map.of("RETRY", "3", "RETRY_COUNT", "3", "RETRY_0", "x"))
        .run(context -> assertThat(context).hasNotFailed());
    assertThat(log.warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "retry.strategy.x.delay, retry.strategies.x.delay",
    "retry.stratgies.x.delay, retry.strategies.x.delay",
    "retry.default.delay, retry.defaults.delay",
    "retry.max-attempts, retry.defaults.max-attempts",
    "retry.payments.delay, retry.strategies.payments.delay",
    "retry.enable, retry.enabled",
    "retry.endpoint.writeable, retry.endpoint.writable"
  })
  void aNearMissGetsAWarning(String typed, String meant) {
    app().withPropertyValues(typed + "=1").run(context -> assertThat(context).hasNotFailed());
    assertThat(log.warnings())
        .singleElement()
        .asString()
        .startsWith(typed)
        .endsWith("Did you mean " + meant + "?");
  }

  @Test
  void anEntryThatNearlyHasABeansNameGetsAWarning() {
    app("retry.strategies.paymnts.max-attempts: 9")
        .withBean("payments", Strategy.class, Strategy::never)
        .run(context -> assertThat(context).hasNotFailed());
    assertThat(log.warnings())
        .containsExactly(
            "No bean or annotation has the name of retry.strategies.paymnts. Did you mean \"payments\"?");
  }
}
