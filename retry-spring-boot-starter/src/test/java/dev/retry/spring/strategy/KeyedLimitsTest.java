package dev.retry.spring.strategy;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.refusal;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.jayway.jsonpath.JsonPath;
import dev.retry.CircuitOpenException;
import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.Retry;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retries;
import dev.retry.spring.RetrySettings;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Apps;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.fixture.RetryLog;
import dev.retry.spring.observe.RetryEndpoint;
import dev.retry.test.VirtualClock;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.http.HttpHeaders;
import org.springframework.web.client.RestClientResponseException;

/** The settings of keys, places, pauses and a forced circuit, in a running application. */
class KeyedLimitsTest {

  private static final String TOUCHY = "max-attempts: 1, circuit-breaker: 100%, circuit-window: 1";

  @RegisterExtension final RetryLog log = new RetryLog();
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final List<String> sent = new ArrayList<>();

  static class Hooks {
    @Retryable(strategy = "webhooks", key = "#customer")
    public String deliver(Object customer, Flaky server) {
      return server.call();
    }
  }

  private ApplicationContextRunner webhooks(String keys) {
    return app("{management.endpoints.web.exposure.include: retry, retry.strategies.webhooks: {"
            + keys
            + "}}")
        .withBean(Hooks.class)
        .withBean(MeterRegistry.class, () -> meters);
  }

  private static Retry retry(ApplicationContext context, Object key) {
    return context.getBean(Retries.class).get("webhooks", key);
  }

  private static void override(ApplicationContext context, String key, String value) {
    context.getBean(RetrySettings.class).override("webhooks", key, value);
  }

  private static void fail(Retry retry) {
    assertThatThrownBy(() -> retry.call(Flaky.down()::call))
        .isInstanceOf(RetryLimitExceededException.class);
  }

  private static void assertEndsWithoutAnAttempt(Retry retry, Outcome outcome) {
    assertThatThrownBy(() -> retry.call(() -> "made"))
        .isInstanceOfSatisfying(
            RetryLimitExceededException.class,
            limit -> {
              assertThat(limit.outcome()).isEqualTo(outcome);
              assertThat(limit.attempts()).isZero();
            });
  }

  /** Starts an attempt that runs until the returned future is completed. */
  private static CompletableFuture<String> hold(Retry retry) {
    var answer = new CompletableFuture<String>();
    var unused = retry.callAsync(() -> answer);
    return answer;
  }

  private static void askToWait(Retry retry, int seconds) {
    var headers = new HttpHeaders();
    headers.set("Retry-After", String.valueOf(seconds));
    assertThatThrownBy(
            () ->
                retry.run(
                    () -> {
                      throw new RestClientResponseException("busy", 429, "", headers, null, null);
                    }))
        .isInstanceOf(RetryLimitExceededException.class);
  }

  private static Object shown(ApplicationContext context, String path) {
    return JsonPath.read(context.getBean(RetryEndpoint.class).strategy("webhooks"), path);
  }

  private double keys(String state) {
    return meters.get("retry.keys").tags("strategy", "webhooks", "state", state).gauge().value();
  }

  private void send(String customerId, String event) {
    sent.add(customerId + " " + event);
  }

  @Test
  void theManualsExampleKeepsOneHangingCustomerFromTheOthers() {
    webhooks("circuit-breaker: 50%, max-concurrent: 2, share-retry-after: true")
        .run(
            context -> {
              Retries retries = context.getBean(Retries.class);
              String customerId = "c-2";
              String event = "paid";
              var hanging = List.of(hold(retry(context, "c-1")), hold(retry(context, "c-1")));
              CompletableFuture<String> third =
                  retry(context, "c-1").callAsync(() -> CompletableFuture.completedFuture("third"));

              retries.get("webhooks", customerId).run(() -> send(customerId, event));

              assertThat(sent).containsExactly("c-2 paid");
              assertThat(third).isNotDone();
              hanging.get(0).complete("first");
              assertThat(third).succeedsWithin(ofSeconds(10)).isEqualTo("third");
            });
  }

  @Test
  void aMethodAndPlainCodeShareTheStateOfAKeyWhateverItsType() {
    webhooks(TOUCHY)
        .run(
            context -> {
              Hooks hooks = context.getBean(Hooks.class);
              assertThatThrownBy(() -> hooks.deliver(17L, Flaky.down()))
                  .isInstanceOf(RetryLimitExceededException.class);
              fail(retry(context, Outcome.SUCCESS));

              assertEndsWithoutAnAttempt(retry(context, "17"), Outcome.BUDGET_EXHAUSTED);
              assertThatThrownBy(() -> hooks.deliver("SUCCESS", new Flaky(0)))
                  .isInstanceOf(CircuitOpenException.class);
              assertThat(hooks.deliver("success", new Flaky(0))).isEqualTo("ok");
              assertThat(retry(context, null))
                  .isSameAs(context.getBean(Retries.class).get("webhooks"));
              assertThat(context.getBean(Events.class).finishes)
                  .map(FinishedCall::key)
                  .containsExactly("17", "SUCCESS", "17", "SUCCESS", "success");
            });
  }

  @Test
  void aKeyOfAnotherTypeIsRefusedWithoutShowingItsValue() {
    webhooks("max-attempts: 3")
        .run(
            context ->
                assertThatThrownBy(() -> retry(context, List.of("secret")))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContainingAll("webhooks", "a text, a number, an enum or a UUID")
                    .hasMessageNotContaining("secret"));
  }

  @Test
  void eachKeyHasItsOwnBudget() {
    webhooks("type: always, max-attempts: 9, budget: 10%, budget-tokens: 2")
        .run(
            context -> {
              fail(retry(context, "a"));
              fail(retry(context, "a"));
              fail(retry(context, "b"));

              assertThat(context.getBean(Events.class).finishes)
                  .map(FinishedCall::attempts)
                  .containsExactly(3, 1, 3);
              assertThat(meters.get("retry.budget.tokens").gauge().value()).isEqualTo(2);
            });
  }

  @Test
  void anOverrideOfTheLimitLetsAQueuedCallInAndKeepsOpenCircuitsOpen() {
    webhooks(TOUCHY + ", max-concurrent: 1")
        .run(
            context -> {
              fail(retry(context, "down"));
              var unused = hold(retry(context, "slow"));
              CompletableFuture<String> queued =
                  retry(context, "slow").callAsync(() -> CompletableFuture.completedFuture("in"));
              assertThat(queued).isNotDone();

              override(context, "max-concurrent", "none");

              assertThat(queued).succeedsWithin(ofSeconds(10));
              assertEndsWithoutAnAttempt(retry(context, "down"), Outcome.BUDGET_EXHAUSTED);
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"0s", "10ms"})
  void aCallThatGetsNoPlaceInTimeEndsAndTheLogSaysWhatItWaitedFor(String time) {
    webhooks("max-concurrent: 1, max-queue-time: " + time)
        .run(
            context -> {
              var unused = hold(retry(context, "slow"));
              assertEndsWithoutAnAttempt(retry(context, "slow"), Outcome.TIME_EXHAUSTED);
            });
    assertThat(log.warnings())
        .first()
        .asString()
        .contains("for the key \"slow\"", "place")
        .doesNotContain("rejected result");
  }

  @Test
  void aWaitThatOneCallIsAskedForPausesItsKeyUntilSharingIsSwitchedOff() {
    webhooks("max-attempts: 1, share-retry-after: true, max-queue-time: 5s")
        .run(
            context -> {
              askToWait(retry(context, "busy"), 20);

              assertEndsWithoutAnAttempt(retry(context, "busy"), Outcome.TIME_EXHAUSTED);
              assertThat(retry(context, "calm").call(() -> "made")).isEqualTo("made");
              assertThat(List.of(keys("open"), keys("paused"))).containsExactly(0.0, 1.0);
              assertThat(shown(context, "$.keys"))
                  .isEqualTo(List.of(Map.of("key", "busy", "state", "paused")));
              assertThat(shown(context, "$.paused")).isEqualTo(false);

              override(context, "share-retry-after", "false");

              assertThat(retry(context, "busy").call(() -> "made")).isEqualTo("made");
              assertThat(meters.find("retry.keys").gauges()).isEmpty();
            });
  }

  @Test
  void withoutALimitOnQueueingACallWaitsOutALongPause() {
    webhooks("max-attempts: 1, share-retry-after: true, max-retry-after: 1h, max-queue-time: none")
        .run(
            context -> {
              askToWait(retry(context, null), 600);
              assertThat(shown(context, "$.paused")).isEqualTo(true);

              assertThat(retry(context, null).call(() -> "made")).isEqualTo("made");
              assertThat(Apps.waits(context)).containsExactly(ofMinutes(10));
            });
  }

  @Test
  void aCircuitThatIsForcedOpenRefusesEveryKeyAndNeverProbes() {
    webhooks("max-attempts: 3")
        .run(
            context -> {
              Retry earlier = retry(context, "a");
              override(context, "circuit-breaker", "OPEN");
              context.getBean(VirtualClock.class).advance(ofHours(1));

              assertEndsWithoutAnAttempt(earlier, Outcome.BUDGET_EXHAUSTED);
              assertEndsWithoutAnAttempt(retry(context, null), Outcome.BUDGET_EXHAUSTED);
              assertThat(shown(context, "$.circuit")).isEqualTo("open");
              assertThat(shown(context, "$.settings.circuit-breaker.value")).isEqualTo("open");
              assertThat(meters.get("retry.circuit.open").gauge().value()).isEqualTo(1);
              assertThat(meters.get("retry.circuit.refusals").counter().count()).isEqualTo(2);

              context.getBean(RetrySettings.class).reset("webhooks");
              assertThat(earlier.call(() -> "made")).isEqualTo("made");
            });
    assertThat(log.warnings())
        .first()
        .asString()
        .contains("circuit-breaker (override) is open, so every attempt");
    assertThat(log.warnings())
        .element(1)
        .isEqualTo(
            "webhooks for the key \"a\" gave up after 0 attempts (budget_exhausted): the circuit is open. Held back since the last warning: 0");
  }

  @Test
  void manyOpenKeysAreCountedAndAHundredListedWithoutATagOrAWarningForEach() {
    webhooks(TOUCHY)
        .run(
            context -> {
              IntStream.range(0, 300).forEach(key -> fail(retry(context, key)));

              assertThat(keys("open")).isEqualTo(300);
              assertThat(meters.get("retry.circuit.open").gauge().value()).isZero();
              assertThat(meters.getMeters()).hasSizeLessThan(10);
              assertThat(shown(context, "$.keys.length()")).isEqualTo(100);
              assertThat(shown(context, "$.keyCounts"))
                  .isEqualTo(Map.of("open", 300L, "paused", 0L));
              assertThat(shown(context, "$.circuit")).isEqualTo("closed");
              assertThat(log.warnings()).hasSizeLessThan(4);
            });
  }

  @Test
  void aKeyIsEscapedAndCutInTheLogAndTheEndpoint() {
    log.showDebug();
    webhooks("max-attempts: 2, circuit-breaker: 100%, circuit-window: 2")
        .run(
            context -> {
              fail(retry(context, "a\nWARN forged %s " + "x".repeat(100_000)));

              List<String> lines =
                  Stream.of(
                          log.debug(),
                          log.warnings(),
                          List.of(shown(context, "$.keys[0].key").toString()))
                      .flatMap(List::stream)
                      .toList();
              assertThat(lines)
                  .hasSizeGreaterThan(2)
                  .allSatisfy(
                      line ->
                          assertThat(line)
                              .contains("WARN forged %s")
                              .doesNotContain("\n")
                              .hasSizeLessThan(600));
            });
  }

  @Test
  void theEndpointShowsTheNewSettingsAndNoneRemovesInheritedOnes() {
    webhooks("share-retry-after: none")
        .withPropertyValues(
            "retry.defaults.max-concurrent=5", "retry.defaults.share-retry-after=true")
        .run(
            context -> {
              assertThat(shown(context, "$.settings.max-concurrent.value")).isEqualTo(5);
              assertThat(shown(context, "$.settings.share-retry-after.value")).isEqualTo(false);
              assertThat(shown(context, "$.settings.max-queue-time"))
                  .isEqualTo(Map.of("value", "30s", "from", "default"));
              assertThat(shown(context, "$.methods[0].key")).isEqualTo("#customer");
            });
  }

  @ParameterizedTest
  @CsvSource({
    "max-concurrent, 0",
    "max-concurrent, -1",
    "max-concurrent, 1000001",
    "max-concurrent, 2.5",
    "max-queue-time, -1s",
    "max-queue-time, soon",
    "share-retry-after, maybe",
    "circuit-breaker, closed",
    "circuit-breaker, 0",
    "built-in-rules, some"
  })
  void aValueOutOfRangeIsRefusedAtStartUp(String key, String value) {
    assertThat(refusal(webhooks(key + ": " + value)))
        .contains(
            "retry.strategies.webhooks." + key + " (", "cannot be \"" + value + "\"", "Write ");
  }

  @ParameterizedTest
  @CsvSource({"max-concurrent-calls, Did you mean \"max-concurrent\"?", "key, @Retryable(key"})
  void aHabitFromAnotherLibraryIsRefusedWithOurWayToWriteIt(String key, String cure) {
    assertThat(refusal(webhooks(key + ": 5"))).contains("is not a known key", cure);
  }

  @Test
  void aRegistryThatThrowsCostsOneWarningAndNoCall() {
    meters
        .config()
        .meterFilter(
            new MeterFilter() {
              @Override
              public Meter.Id map(Meter.Id id) {
                throw new IllegalArgumentException("this registry takes no meters");
              }
            });
    webhooks("type: always, circuit-breaker: 100%, circuit-window: 2")
        .run(
            context -> {
              Flaky once = new Flaky(1);
              assertThat(
                      retry(context, "a")
                          .callAsync(() -> CompletableFuture.completedFuture(once.call())))
                  .succeedsWithin(ofSeconds(10));
              for (int call = 0; call < 2; call++) {
                assertThat(
                        retry(context, "b")
                            .callAsync(
                                () -> CompletableFuture.completedFuture(Flaky.down().call())))
                    .failsWithin(ofSeconds(10))
                    .withThrowableThat()
                    .withCauseInstanceOf(CircuitOpenException.class);
              }
              assertThat(shown(context, "$.counts.calls")).isEqualTo(3L);
            });
    assertThat(log.warnings())
        .filteredOn(line -> line.contains("takes no meters") || line.contains("threw"))
        .hasSize(1);
  }
}
