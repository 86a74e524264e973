package dev.retry.spring.config;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.refusal;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.Attempt;
import dev.retry.AttemptTimeoutException;
import dev.retry.Retry;
import dev.retry.RetryLimitExceededException;
import dev.retry.Strategy;
import dev.retry.internal.spi.Guard;
import dev.retry.spring.Retries;
import dev.retry.spring.RetryCustomizer;
import dev.retry.spring.RetrySettings;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.fixture.RetryLog;
import dev.retry.spring.strategy.NamedStrategy;
import dev.retry.spring.strategy.NamedStrategy.Use;
import dev.retry.spring.strategy.StrategyRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.web.client.HttpClientErrorException;

/** Each key reaches the calls, and {@code none} takes an inherited one back. */
class KeysTest {

  @RegisterExtension final RetryLog log = new RetryLog();

  static class Client {
    @Retryable("api")
    public String fetch(Flaky flaky) {
      return flaky.call();
    }
  }

  static class Cancelled {
    @Retryable(retryOn = CancellationException.class)
    public void run() {}
  }

  static class Cards {
    static boolean isDeclined(Throwable failure) {
      return failure.getMessage().equals("failure 2");
    }
  }

  static class Rules {
    @Bean
    RetryCustomizer declinesAreFinal() {
      return (name, builder) -> builder.doNotRetryIf(Cards::isDeclined);
    }
  }

  /** Calls while the customizer that needs it cannot exist yet. */
  static class EarlyCaller {
    final Retry retry;

    EarlyCaller(Retries retries) {
      retry = retries.get("default");
      retry.call(new Flaky(2)::call);
    }
  }

  record LateRules(EarlyCaller caller) implements RetryCustomizer {
    @Override
    public void customize(String name, Retry.Builder builder) {
      builder.doNotRetryIf(failure -> true);
    }
  }

  static int calls(Retry retry) {
    Flaky down = Flaky.down();
    assertThatThrownBy(() -> retry.call(down::call)).isNotNull();
    return down.calls();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          give-up-after: 1500ms                  | give-up-after   | 2
          budget: 10%, budget-tokens: 3          | budget          | 4
          circuit-breaker: 50%, circuit-window: 5 | circuit-breaker | 5
          """)
  void noneRemovesAnInheritedLimit(String limit, String key, int limited) {
    app("retry: {defaults: {type: constant, delay: 1s, max-attempts: 9, %s}, strategies: {heir: , free.%s: NONE}}"
            .formatted(limit, key))
        .run(
            context -> {
              assertThat(calls(context.getBean(Retries.class).get("heir"))).isEqualTo(limited);
              assertThat(calls(context.getBean(Retries.class).get("free"))).isEqualTo(9);
            });
  }

  @Test
  void withoutTheBuiltInRulesA404IsRetriedAndNoneBringsThemBack() {
    app("retry: {defaults.built-in-rules: false, strategies: {heir: , strict.built-in-rules: none}}")
        .run(
            context -> {
              Retries retries = context.getBean(Retries.class);
              Retry.Action<RuntimeException> notFound =
                  () -> {
                    throw new HttpClientErrorException(HttpStatus.NOT_FOUND);
                  };

              assertThatThrownBy(() -> retries.get("heir").run(notFound))
                  .isInstanceOf(RetryLimitExceededException.class);
              assertThatThrownBy(() -> retries.get("strict").run(notFound))
                  .isInstanceOf(HttpClientErrorException.class);
              context.getBean(RetrySettings.class).override("heir", "built-in-rules", "true");
              assertThatThrownBy(() -> retries.get("heir").run(notFound))
                  .isInstanceOf(HttpClientErrorException.class);
            });
  }

  @Test
  void giveUpAfterNoneIsNoLimitForAnyRule() {
    String yaml = "retry: {defaults.give-up-after: 1h, strategies.api.give-up-after: none}";
    app(yaml)
        .run(context -> assertThat(calls(context.getBean(Retries.class).get("api"))).isEqualTo(3));
    assertThat(refusal(app(yaml).withBean("api", Strategy.class, Strategy::always)))
        .contains("has no limit");
  }

  @Test
  void anAttemptTimeoutIsInheritedUnlessItIsNone() {
    app("retry: {defaults: {attempt-timeout: 10ms, max-attempts: 1}, strategies: {heir: , free.attempt-timeout: none}}")
        .run(
            context -> {
              Retries retries = context.getBean(Retries.class);
              assertThatThrownBy(() -> retries.get("heir").run(new CountDownLatch(1)::await))
                  .hasCauseInstanceOf(AttemptTimeoutException.class);
              assertThat(retries.get("free").callWithAttempt(Attempt::timeLeft)).isEmpty();
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {api: {type: constant, delay: 1m}}                                   | 1
          {api: {delay: 1m, jitter: equal}}                                    | 1
          {api.cases: io, io: {type: constant, delay: 1m, retry-on-status: 429}} | 1
          {api: {delay: 1m, jitter: full}}                                     | 0
          {api: {type: constant, delay: 1m, give-up-after: none}}              | 0
          {api: {type: never, delay: 1m}}                                      | 0
          """)
  void aTimeLimitBelowTheFirstWaitGetsAWarning(String strategies, int warnings) {
    app("retry: {defaults.give-up-after: 10s, strategies: " + strategies + "}")
        .run(context -> assertThat(context).hasNotFailed());
    assertThat(log.warnings())
        .hasSize(warnings)
        .allSatisfy(
            line ->
                assertThat(line)
                    .contains(
                        "retry.defaults.give-up-after (",
                        "is 10s",
                        "retry.strategies.api.give-up-after: none"));
  }

  @Test
  void soDoesAnOwnTimeLimitThatAMethodUses() {
    app("retry.strategies.api: {type: linear, delay: 2s, give-up-after: 1s}")
        .withBean(Client.class)
        .run(context -> assertThat(context).hasNotFailed());
    assertThat(log.warnings()).singleElement().asString().contains("is 1s", "api never retries");
  }

  @Test
  void askingToRetryACancellationGetsAWarningForEachPlace() {
    app("retry.strategies.api.retry-on: java.util.concurrent.CancellationException")
        .withBean(Cancelled.class)
        .run(context -> assertThat(context).hasNotFailed());
    assertThat(log.warnings())
        .allMatch(line -> line.contains("cancels the call"))
        .satisfiesExactlyInAnyOrder(
            line -> assertThat(line).startsWith("retryOn on Cancelled.run"),
            line -> assertThat(line).startsWith("retry.strategies.api.retry-on ("));
  }

  @Test
  void aCustomizerReachesMethodsAndPlainCodeAndOutlastsAChange() {
    app("retry.strategies.api.max-attempts: 5")
        .withBean(Client.class)
        .withUserConfiguration(Rules.class)
        .run(
            context -> {
              assertThatThrownBy(() -> context.getBean(Client.class).fetch(Flaky.down()))
                  .isInstanceOf(IllegalStateException.class)
                  .hasMessage("failure 2");
              context.getBean(RetrySettings.class).override("api", "max-attempts", "7");
              assertThat(calls(context.getBean(Retries.class).get("api"))).isEqualTo(2);
            });
  }

  @Test
  void aCustomizerRunsOnceForEveryNameAndAfterItsKeys() {
    List<String> names = new ArrayList<>();
    RetryCustomizer patient =
        (name, builder) -> {
          names.add(name);
          builder.giveUpAfter(ofSeconds(3));
        };
    app("retry.strategies: {api: {type: constant, delay: 1s, give-up-after: 1h}, idle: }")
        .withBean(Client.class)
        .withBean(RetryCustomizer.class, () -> patient)
        .run(context -> assertThat(calls(context.getBean(Retries.class).get("api"))).isEqualTo(4));
    assertThat(names).containsExactly("default", "api", "idle");
  }

  @Test
  void aCustomizerThatNeedsAnEarlyCallerAppliesOnceItExists() {
    app()
        .withBean(EarlyCaller.class)
        .withBean(LateRules.class)
        .run(context -> assertThat(calls(context.getBean(EarlyCaller.class).retry)).isEqualTo(1));
  }

  private static Retry durable(ApplicationContext context, String name, Problems problems) {
    return context
        .getBean(StrategyRegistry.class)
        .find(name)
        .retryFor(
            new Use(
                "Mail.send",
                List.of(),
                List.of(),
                Guard.NONE,
                new NamedStrategy.Stored("mail", false)),
            problems);
  }

  @Test
  void aStoredCallInheritsNoLimitThatSuitsAWaitingCaller() {
    app("""
        retry:
          defaults: {give-up-after: 10s, max-retry-after: 1s, do-not-retry-on: dev.retry.RetryLimitExceededException}
          strategies.mail: {type: constant, delay: 1m, max-attempts: 4}
        """)
        .run(
            context -> {
              Retry stored = durable(context, "mail", new Problems());
              Retry inner = Retry.of(Strategy.never());
              Flaky down = Flaky.down();
              Retry asked =
                  stored.toBuilder().retryAfter(failure -> Optional.of(ofHours(1))).build();
              assertThatThrownBy(() -> asked.call(() -> inner.call(down::call))).isNotNull();
              assertThat(down.calls()).isEqualTo(4);
              assertThat(calls(context.getBean(Retries.class).get("mail"))).isEqualTo(1);
              context.getBean(RetrySettings.class).override("mail", "max-attempts", "6");
              assertThat(calls(stored)).isEqualTo(6);
            });
  }

  @Test
  void aStoredCallNeedsALimitOnItsOwnEntry() {
    app("retry: {defaults.max-attempts: 5, strategies.mail.delay: 1m}")
        .run(
            context -> {
              var problems = new Problems();
              assertThat(durable(context, "mail", problems)).isNull();
              assertThat(problems.report())
                  .contains("Mail.send is durable", "Set retry.strategies.mail.max-attempts");
            });
  }
}
