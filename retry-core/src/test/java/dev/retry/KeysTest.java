package dev.retry;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.internal.Engine;
import dev.retry.internal.limit.Dependencies;
import dev.retry.internal.limit.Limits;
import dev.retry.internal.spi.Invoker;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.LogRecord;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each key of a strategy has a state of its own. */
class KeysTest extends LimitsFixture {

  private void failOnce(Retry retry, String key) {
    limitOf(() -> keyed(retry, key).call(new Script(down)));
  }

  private static boolean isRefused(Retry retry, String key) {
    return catchThrowable(() -> keyed(retry, key).call(() -> "ok")) instanceof CircuitOpenException;
  }

  @Test
  void anOpenCircuitRefusesOnlyItsKeyHoweverLongThatIs() {
    Retry retry = limited(breaker(1), 1);
    String start = "x".repeat(10_000);
    failOnce(retry, start + "\ud800");
    assertThat(isRefused(retry, start + "\ud800")).isTrue();
    assertThat(isRefused(retry, start + "\ud801")).isFalse();
    assertThat(isRefused(retry, null)).isFalse();
    assertThat(dependencies.countOpen()).isEqualTo(1);
    assertThat(dependencies.troubledKeys(9))
        .containsExactly(new Dependencies.TroubledKey("x".repeat(100) + "…", true));
  }

  @Test
  void eachKeyHasItsOwnBudget() {
    var limits =
        new Limits(new Limits.Budget(0.1, 1), null, false, Limits.UNLIMITED, false, ofSeconds(30));
    Retry retry = limited(limits, 9, clock);
    for (String key : List.of("a", "b")) {
      var limit = limitOf(() -> keyed(retry, key).call(new Script(down)));
      assertThat(List.of(limit.outcome(), limit.attempts()))
          .containsExactly(Outcome.BUDGET_EXHAUSTED, 2);
    }
    assertThat(Engine.of(retry).tokens()).hasValue(1);
  }

  @Test
  void healthyKeysAreDroppedBeforeAnOpenOneAndABusyOneNever() {
    Retry retry =
        limited(
            new Limits(
                null, new Limits.Breaker(1, 1, ofSeconds(10)), false, 1, false, ofSeconds(30)),
            1);
    failOnce(retry, "down");
    start(keyed(retry, "busy"), "first");
    IntStream.range(0, 25_000).forEach(number -> keyed(retry, "key " + number).run(() -> {}));
    start(keyed(retry, "busy"), "second");
    assertThat(dependencies.keyCount()).isLessThanOrEqualTo(10_000);
    assertThat(isRefused(retry, "down")).isTrue();
    assertThat(started).containsExactly("first");
  }

  @Test
  void evenOpenKeysAreBounded() {
    Retry retry =
        Engine.of(limited(breaker(1), 1)).with(policy -> policy.log = (level, line) -> {});
    IntStream.range(0, 12_000).forEach(number -> failOnce(retry, "key " + number));
    assertThat(dependencies.keyCount()).isBetween(9_000, 10_000);
    assertThat(isRefused(retry, "key 11999")).isTrue();
  }

  @Test
  void aChangeKeepsTheStateWhoseSettingsAreUnchanged() {
    Retry retry = limited(breaker(1), 1);
    failOnce(retry, "a");
    dependencies.configure(
        new Limits(null, breaker(1).breaker(), false, 5, true, ofSeconds(1)), world);
    assertThat(isRefused(retry, "a")).isTrue();
    dependencies.configure(breaker(2), world);
    assertThat(isRefused(retry, "a")).isFalse();
  }

  @Test
  void warningsNameTheKeyEscapedAndAreNotRepeatedForEachKey() {
    Retry retry = limited(breaker(1), 1);
    List.of("a\nb", "c", "d").forEach(key -> failOnce(retry, key));
    world.pass(ofSeconds(60));
    failOnce(retry, "e");
    assertThat(logged)
        .filteredOn(record -> record.getLevel().getName().equals("WARNING"))
        .map(LogRecord::getMessage)
        .containsExactly(
            "The circuit of retry for the key \"a\\u000ab\" is open for 10s: 1 of the last 1 attempts failed.",
            "The circuit of retry for the key \"e\" is open for 10s: 1 of the last 1 attempts failed. Warnings on keys held back since the last one: 2");
  }

  @Test
  void listenersHearTheKeyAndTheIdThatTheAttemptsSaw() {
    List<String> ids = new ArrayList<>();
    keyed(limited(Limits.NONE, 2, clock), "a")
        .runWithAttempt(
            attempt -> {
              if (ids.add(attempt.callId()) && attempt.number() == 1) {
                throw new IllegalStateException();
              }
            });
    assertThat(List.of(events.failures.get(0).key(), events.finishes.get(0).key()))
        .containsOnly("a");
    assertThat(List.of(events.failures.get(0).callId(), events.finishes.get(0).callId()))
        .isEqualTo(ids);
  }

  @Runner.Each
  void everyCallHasAnIdOfItsOwnEvenIfNoAttemptAskedForIt(Runner runner) {
    Retry retry = attempts(2).build();
    runner.call(retry, new Script("ok"));
    runner.call(retry, new Script("ok"));
    runner.call(retry, new Script(down, "ok"));
    assertThat(events.finishes).map(FinishedCall::callId).doesNotHaveDuplicates();
    assertThat(events.finishes).map(FinishedCall::key).containsOnlyNulls();
    assertThat(events.failures.get(0).callId()).isEqualTo(events.finishes.get(2).callId());
  }

  @Test
  void anAsynchronousCallWhoseKeyCannotBeFoundFailsBeforeAnyAttempt() {
    var noKey = new IllegalArgumentException("no key");
    Invoker<String> invoker =
        new Invoker<>() {
          @Override
          public Object attempt(String name, Attempt attempt) {
            return started.add(name);
          }

          @Override
          public String key(String name) {
            throw noKey;
          }
        };

    assertThat(Waiting.failureOf(Engine.of(limited(Limits.NONE, 3)).callAsync(invoker, "a")))
        .isSameAs(noKey);
    assertThat(started).isEmpty();
  }
}
