package dev.retry.spring.config;

import static dev.retry.spring.config.KeysTest.calls;
import static dev.retry.spring.fixture.Apps.app;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.retry.Cancellation;
import dev.retry.Retry;
import dev.retry.RetryLimitExceededException;
import dev.retry.Strategy;
import dev.retry.internal.Engine;
import dev.retry.spring.Retries;
import dev.retry.spring.RetryCustomizer;
import dev.retry.spring.RetrySettings;
import dev.retry.spring.Retryable;
import dev.retry.spring.autoconfigure.RetryAutoConfiguration;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.fixture.RetryLog;
import dev.retry.spring.strategy.ResolvedStrategy;
import dev.retry.spring.strategy.StrategyRegistry;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.ContextConsumer;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.Assert;

class LiveSettingsTest {

  @RegisterExtension final RetryLog log = new RetryLog();

  static class Client {
    @Retryable(strategy = "api", retryOn = IllegalStateException.class)
    public String fetch(Flaky flaky) {
      return flaky.call();
    }
  }

  /** Stands for a file that can be edited. */
  private final Map<String, Object> file =
      new ConcurrentHashMap<>(Map.of("retry.strategies.api.max-attempts", "4"));

  private RetrySettings settings;
  private Retries retries;
  private Client client;

  private void run(ContextConsumer<AssertableApplicationContext> test) {
    run(app(), test);
  }

  private void run(
      ApplicationContextRunner app, ContextConsumer<AssertableApplicationContext> test) {
    app.withBean(Client.class)
        .withInitializer(
            context ->
                context
                    .getEnvironment()
                    .getPropertySources()
                    .addFirst(new MapPropertySource("file", file)))
        .run(
            context -> {
              settings = context.getBean(RetrySettings.class);
              retries = context.getBean(Retries.class);
              client = context.getBean(Client.class);
              test.accept(context);
            });
  }

  private int methodCalls() {
    Flaky down = Flaky.down();
    assertThatThrownBy(() -> client.fetch(down)).isInstanceOf(RetryLimitExceededException.class);
    return down.calls();
  }

  private void switchOffForHalfAnHour() {
    settings.override("payments", "type", "never", Duration.ofMinutes(30));
  }

  @Test
  void methodsRetriesCopiesAndBackOffsFollowAnOverrideAndItsReset() {
    run(
        context -> {
          Retry kept = retries.get("api");
          Retry copy = kept.toBuilder().name("mine").build().cancelledBy(Cancellation.create());
          var backOff = retries.backOff("api");
          settings.override("API", "maxAttempts", "1");
          assertThat(List.of(methodCalls(), calls(kept), calls(copy))).containsOnly(1);
          assertThat(backOff.start().nextBackOff()).isEqualTo(-1);
          settings.reset("api");
          assertThat(List.of(methodCalls(), calls(kept), calls(copy))).containsOnly(4);
        });
  }

  @Test
  void theSwitchWorksOnABeanThatHasNoEntry() {
    run(
        app()
            .withBean("payments", Strategy.class, () -> Strategy.maxAttempts(5, Strategy.always())),
        context -> {
          log.showDebug();
          switchOffForHalfAnHour();
          assertThat(log.infos())
              .singleElement()
              .asString()
              .contains("from the waits of its bean to never");
          assertThat(calls(retries.get("payments"))).isEqualTo(1);
          settings.reset("payments");
          assertThat(calls(retries.get("payments"))).isEqualTo(5);
        });
  }

  @Test
  void anOverrideOfTheDefaultsIsInheritedAndOneOfACaseReachesItsCallers() {
    file.put("retry.strategies.state.retry-on", "java.lang.IllegalStateException");
    run(
        context -> {
          settings.override("default", "cases", "state");
          assertThat(methodCalls()).isEqualTo(3);
          settings.override("state", "max-attempts", "6");
          assertThat(methodCalls()).isEqualTo(6);
        });
  }

  @Test
  void aRunningCallFollowsFromItsNextFailure() {
    run(
        context -> {
          Flaky down = Flaky.down();
          assertThatThrownBy(
                  () ->
                      retries
                          .get("api")
                          .call(
                              () -> {
                                if (down.calls() == 2) {
                                  settings.override("api", "max-attempts", "7");
                                }
                                return down.call();
                              }))
              .hasMessageContaining("after 7 attempts");
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          max-attempts    | 0                               | retry.strategies.api.max-attempts (override) cannot be "0".
          max-atempts     | 2                               | Did you mean "max-attempts"?
          enabled         | false                           | Write type: never
          max-delay       | 1ms                             | below the default of retry.strategies.api.delay
          cases           | nothing                         | which does not exist
          do-not-retry-on | java.lang.RuntimeException      | retryOn on Client.fetch names java.lang.IllegalStateException, which can never be retried
          max-attempts    | ${retry.strategies.api.max-attempts} | cannot be "${retry.strategies.api.max-attempts}".
          type            | ${never}                        | cannot be "${never}".
          """)
  void aBadOverrideThrowsTheReportAndChangesNothing(String key, String value, String words) {
    run(
        context -> {
          assertThatIllegalArgumentException()
              .isThrownBy(() -> settings.override("api", key, value))
              .withMessageStartingWith("The retry set-up has a problem:")
              .withMessageContaining(words);
          settings.reload();
          assertThat(methodCalls()).isEqualTo(4);
        });
  }

  @Test
  void anUnknownNameOrAnExpiryInThePastIsRefused() {
    run(
        context -> {
          assertThatIllegalArgumentException()
              .isThrownBy(() -> settings.override("apj", "delay", "1s"))
              .withMessageContaining("Did you mean \"api\"?");
          assertThatIllegalArgumentException().isThrownBy(() -> settings.reset("apj"));
          assertThatIllegalArgumentException()
              .isThrownBy(() -> settings.override("api", "delay", "1s", Duration.ZERO))
              .withMessageContaining("must be positive");
        });
  }

  @Test
  void aReloadAppliesWholeOrNotAtAllAndItsTypoDoesNotBlockAnOverride() {
    run(
        context -> {
          file.putAll(
              Map.of(
                  "retry.strategies.api.max-attempts", "6", "retry.strategies.fresh.dealy", "1s"));
          assertThatIllegalArgumentException()
              .isThrownBy(settings::reload)
              .withMessageContaining("dealy");
          settings.override("api", "delay", "2s");
          assertThat(methodCalls()).isEqualTo(4);
          assertThatIllegalArgumentException().isThrownBy(() -> retries.get("fresh"));
          file.put("retry.strategies.fresh.delay", file.remove("retry.strategies.fresh.dealy"));
          settings.reload();
          assertThat(List.of(methodCalls(), calls(retries.get("fresh")))).containsExactly(6, 3);
        });
  }

  @Test
  void anOverrideDoesNotHideAMistakeInTheFile() {
    run(
        context -> {
          settings.override("api", "max-attempts", "2");
          file.put("retry.strategies.api.max-attempts", "many");
          assertThatIllegalArgumentException()
              .isThrownBy(settings::reload)
              .withMessageContaining("cannot be \"many\"");
        });
  }

  @Test
  void anEntryMayGoOnlyIfNothingUsesIt() {
    file.put("retry.strategies.idle.delay", "1s");
    run(
        context -> {
          file.remove("retry.strategies.idle.delay");
          settings.reload();
          assertThatIllegalArgumentException().isThrownBy(() -> retries.get("idle"));
          file.clear();
          assertThatIllegalArgumentException()
              .isThrownBy(settings::reload)
              .withMessageContaining(
                  "Client.fetch uses the strategy \"api\", which does not exist.");
        });
  }

  @Test
  void aCustomizerThatThrowsLeavesEveryNameAsItWas() {
    var broken = new AtomicBoolean();
    RetryCustomizer customizer =
        (name, builder) -> Assert.state(!broken.get() || name.equals("default"), "broken");
    run(
        app().withBean(RetryCustomizer.class, () -> customizer),
        context -> {
          broken.set(true);
          assertThatThrownBy(() -> settings.override("default", "max-attempts", "1"))
              .hasMessage("broken");
          assertThat(calls(retries.get("default"))).isEqualTo(3);
        });
  }

  @Test
  void anOverrideOutlastsAReloadAndEndsAtItsOwnExpiryOnly() {
    run(
        context -> {
          settings.override("api", "max-attempts", "2", ofMillis(1));
          settings.override("api", "max-attempts", "5");
          file.put("retry.strategies.api.max-attempts", "9");
          settings.reload();
          assertThat(methodCalls()).isEqualTo(5);
          settings.override("api", "type", "never", ofMillis(30));
          await().pollInterval(ofMillis(10)).until(() -> methodCalls() != 1);
          assertThat(methodCalls()).isEqualTo(5);
        });
  }

  @Test
  void anOverrideExpiresEvenIfAnotherIsNotValidWithoutIt() {
    file.put("retry.strategies.api.max-delay", "1s");
    run(
        context -> {
          StrategyRegistry strategies = context.getBean(StrategyRegistry.class);
          settings.override("api", "max-delay", "1h");
          settings.override("api", "delay", "1m");
          settings.override("api", "max-delay", "1h", ofMillis(1));
          await()
              .pollInterval(ofMillis(10))
              .until(() -> strategies.find("api").entry().own("delay") == null);
          await().until(() -> !log.warnings().isEmpty()); // The warning follows the change.
          assertThat(log.warnings())
              .singleElement()
              .asString()
              .contains("has expired", "is 1s, below");
        });
  }

  @Test
  void anExpiryTakesAlongOnlyTheOverridesThatNeedIt() {
    file.putAll(Map.of("retry.defaults.max-delay", "1s", "retry.strategies.payments.delay", "1s"));
    run(
        context -> {
          switchOffForHalfAnHour();
          settings.override("api", "max-attempts", "2");
          settings.override("default", "max-delay", "1h");
          settings.override("api", "delay", "1m");
          settings.override("default", "max-delay", "1h", ofMillis(1));
          StrategyRegistry strategies = context.getBean(StrategyRegistry.class);
          await().until(() -> strategies.settings().entry("api").own("delay") == null);
          await().until(() -> log.warnings().toString().contains("has expired"));

          assertThat(calls(retries.get("payments"))).isEqualTo(1);
          assertThat(methodCalls()).isEqualTo(2);
          assertThat(log.warnings())
              .filteredOn(line -> line.contains("has expired"))
              .singleElement()
              .asString()
              .contains("takes along retry.strategies.api.delay (override).");
        });
  }

  @Test
  void anExpiryThatFailsSaysSoAndIsTriedAgain() {
    var runsLeft = new AtomicInteger(Integer.MAX_VALUE);
    RetryCustomizer customizer =
        (name, builder) -> Assert.state(runsLeft.getAndDecrement() > 0, "broken");
    run(
        app().withBean(RetryCustomizer.class, () -> customizer),
        context -> {
          runsLeft.set(2); // Enough for the override: once for each name.
          settings.override("api", "type", "never", ofMillis(1));
          await().until(() -> !log.warnings().isEmpty());
          runsLeft.set(Integer.MAX_VALUE);

          await().until(() -> methodCalls() == 4);
          assertThat(log.warnings())
              .filteredOn(line -> line.contains("has expired"))
              .singleElement()
              .asString()
              .contains("but stays", "broken");
        });
  }

  @Test
  void aRegistryThatRefusesAGaugeDoesNotLeaveAChangeHalfMade() {
    var registry = new SimpleMeterRegistry();
    registry.counter("retry.budget.tokens", "strategy", "api");
    run(
        app().withBean(MeterRegistry.class, () -> registry),
        context -> {
          settings.override("api", "budget", "10%");
          settings.override("api", "max-attempts", "2");

          assertThat(Engine.of(retries.get("api")).tokens()).isPresent();
          assertThat(log.warnings()).isNotEmpty().allMatch(line -> line.contains("meters"));
        });
  }

  @Test
  void aLineBreakAroundAKeyNeverReachesTheLog() {
    file.put("retry.strategies.api.max-delay", "1s");
    run(
        context -> {
          settings.override("api", "max-delay", "1h");
          settings.override("api", "delay", "1m");
          settings.override("api", "\nmax-delay\n", "1h", ofMillis(1));
          await().until(() -> !log.warnings().isEmpty());

          assertThat(log.warnings().get(0)).startsWith("retry.strategies.api.max-delay (override");
        });
  }

  @Test
  void aChangeToTheKeysOfStoredCallsIsIgnoredWithAWarning() {
    file.putAll(Map.of("retry.durable.threads", "4", "retry.durable.table", "calls"));
    run(
        context -> {
          settings.reload();
          assertThat(log.warnings()).isEmpty();

          file.put("retry.durable.threads", "0");
          file.remove("retry.durable.table");
          settings.reload();
          settings.reload();
          assertThat(log.warnings())
              .containsExactly(
                  "retry.durable.table has changed, which is ignored: it is only read at start-up.",
                  "retry.durable.threads has changed, which is ignored: it is only read at start-up.");
        });
  }

  @Test
  void aBudgetAndABreakerKeepTheirStateUnlessTheirOwnKeysChange() {
    file.putAll(
        Map.of(
            "retry.defaults.budget",
            "10%",
            "retry.defaults.circuit-breaker",
            "1",
            "retry.defaults.circuit-window",
            "4"));
    run(
        context -> {
          Engine engine = Engine.of(retries.get("api"));
          assertThat(methodCalls()).isEqualTo(4);
          settings.override("api", "max-attempts", "9");
          settings.override("api", "budget", "0.1");
          assertThat(engine.tokens().orElseThrow()).isLessThan(8);
          assertThat(methodCalls()).isZero();
          settings.override("api", "circuit-window", "50");
          assertThat(engine.breaker().isOpen()).isFalse();
          assertThat(engine.tokens().orElseThrow()).isLessThan(8);
          settings.override("api", "budget-tokens", "20");
          assertThat(engine.tokens()).hasValue(20);
        });
  }

  @Test
  void aChangeToWhatOnlyStartUpReadsIsIgnoredWithAWarning() {
    run(
        context -> {
          settings.override("api", "pointcut", "within(a..*)");
          file.putAll(
              Map.of(
                  "retry.advice-order",
                  "1",
                  "retry.shutdown-grace",
                  "1s",
                  "retry.strategies.api.pointcut",
                  "within(b..*)",
                  "retry.strategies.api.max-attempts",
                  "2"));
          settings.reload();
          settings.reload();
          assertThat(log.warnings())
              .hasSize(4)
              .allMatch(line -> line.contains("only read at start-up"));
          Settings now = context.getBean(StrategyRegistry.class).settings();
          assertThat(now.shutdownGrace()).isEqualTo(ofSeconds(10));
          assertThat(now.entry("api").values().pointcut()).isNull();
          assertThat(methodCalls()).isEqualTo(2);
        });
  }

  @Test
  void eachChangeLogsTheNameTheKeyAndBothValues() {
    log.showDebug();
    run(
        context -> {
          settings.override("api", "type", "never");
          settings.reload();
          file.put("retry.strategies.api.max-attempts", "6");
          settings.reload();
          settings.reset("api");
        });
    assertThat(log.infos())
        .containsExactly(
            "retry.strategies.api.type has changed from exponential to never (override)",
            "retry.strategies.api.max-attempts has changed from 4 to 6 (\"retry.strategies.api.max-attempts\" from property source \"file\")",
            "retry.strategies.api.type has changed from never to exponential (no longer set)");
  }

  @Test
  @Tag("slow")
  void tenThousandChangesWhileTwoThreadsCallLoseNoCallAndKeepNothing() {
    ((Logger) LoggerFactory.getLogger("dev.retry")).setLevel(Level.WARN);
    var registry = new SimpleMeterRegistry();
    file.putAll(
        Map.of("retry.strategies.api.type", "always", "retry.strategies.api.budget", "100%"));
    run(
        new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(RetryAutoConfiguration.class))
            .withBean(MeterRegistry.class, () -> registry),
        context -> {
          var done = new AtomicBoolean();
          Retry kept = retries.get("api");
          Stream<Function<Flaky, String>> ways =
              Stream.of(client::fetch, flaky -> kept.call(flaky::call));
          List<FutureTask<Long>> callers =
              ways.map(way -> new FutureTask<>(() -> callUntil(done, way))).toList();
          callers.forEach(caller -> new Thread(caller).start());
          List<WeakReference<Object>> old = new ArrayList<>();
          try {
            for (int change = 0; change < 10_000; change++) {
              settings.override("api", "budget-tokens", String.valueOf(1000 + change), ofHours(1));
              ResolvedStrategy resolved =
                  context.getBean(StrategyRegistry.class).find("api").resolved();
              old.addAll(
                  List.of(
                      new WeakReference<>(resolved.settings()),
                      new WeakReference<>(
                          context
                              .getBean(StrategyRegistry.class)
                              .find("api")
                              .dependencies()
                              .withoutKey()
                              .budget()),
                      new WeakReference<>(resolved.entry().own("budget-tokens").text())));
            }
          } finally {
            done.set(true);
          }
          long calls = callers.get(0).get() + callers.get(1).get();
          assertThat(
                  registry.get("retry.calls").counters().stream().mapToDouble(Counter::count).sum())
              .isEqualTo((double) calls);
          assertThat(registry.getMeters())
              .as("for each way its calls and waits, and one gauge")
              .hasSize(5);
          System.gc();
          assertThat(old.stream().filter(one -> one.get() != null)).hasSizeLessThan(10);
        });
  }

  private static long callUntil(AtomicBoolean done, Function<Flaky, String> way) {
    long calls = 0;
    do {
      assertThat(way.apply(new Flaky(1))).isEqualTo("ok");
      calls++;
      LockSupport.parkNanos(200_000); // Leaves the processor to the changes.
    } while (!done.get());
    return calls;
  }
}
