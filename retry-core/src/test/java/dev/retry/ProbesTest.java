package dev.retry;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.internal.Engine;
import dev.retry.internal.limit.Hold;
import dev.retry.internal.limit.Readiness;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a circuit opens, and how it closes although callers cancel its probes. */
class ProbesTest extends LimitsFixture {

  private Retry opened() {
    Retry retry = limited(breaker(1), 1);
    limitOf(() -> retry.call(new Script(down)));
    world.pass(ofSeconds(10));
    return retry;
  }

  /** Makes so many calls together. If one is refused, cancels the rest and returns false. */
  private boolean fanOut(Retry retry, int width, Duration untilCancel) {
    List<Call> calls = IntStream.range(0, width).mapToObj(call -> start(retry, "" + call)).toList();
    if (calls.stream().noneMatch(call -> call.result().isDone())) {
      return true;
    }
    world.pass(untilCancel);
    calls.forEach(Call::cancel);
    return false;
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 10, 256})
  void eachRefusalThatCancelsTheProbesLetsTwiceAsManyThrough(int width) {
    Retry retry = opened();
    int refused = 0;
    while (refused < 20 && !fanOut(retry, width, Duration.ZERO)) {
      refused++;
    }
    succeed("0");
    assertThat(refused).isEqualTo(Map.of(2, 1, 3, 2, 10, 4, 256, 8).get(width));
    assertThat(Engine.of(retry).breaker().isOpen()).isFalse();
  }

  @Test
  void theWidthIsRememberedWhenAProbeFails() {
    Retry retry = opened();
    assertThat(fanOut(retry, 2, Duration.ZERO)).isFalse();
    assertThat(fanOut(retry, 2, Duration.ZERO)).isTrue();
    fail("0", down);
    assertThat(fanOut(retry, 1, Duration.ZERO)).isFalse();
    world.pass(ofSeconds(10));
    assertThat(fanOut(retry, 2, Duration.ZERO)).isTrue();
  }

  @Test
  void callersWhoCancelAHangingProbeGetFifteenProbesInAPeriod() {
    Retry retry = opened();
    for (int call = 0; call < 49; call++) {
      Call impatient = start(retry, "hangs");
      world.pass(ofMillis(200));
      impatient.cancel();
    }
    assertThat(started).hasSize(15);
    world.pass(ofMillis(200));
    assertThat(retry.call(() -> "ok")).isEqualTo("ok");
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 40})
  void aFanOutThatCancelsLateGetsThroughInTheEnd(int width) {
    Retry retry = opened();
    int tries = 0;
    while (tries < 1000 && !fanOut(retry, width, ofSeconds(1))) {
      tries++;
    }
    assertThat(tries).isLessThan(width == 8 ? 4 : 300);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 7})
  void twoCircuitsThatCancelEachOthersProbesCloseTogether(int secondsApart) {
    Retry retry = limited(breaker(1), 1);
    List<String> shards = List.of("a", "b");
    for (String shard : shards) {
      world.pass(ofSeconds(secondsApart));
      limitOf(() -> keyed(retry, shard).call(new Script(down)));
    }
    for (int request = 0; request < 2000 && dependencies.countOpen() > 0; request++) {
      world.pass(ofMillis(10));
      List<Call> calls = shards.stream().map(shard -> start(keyed(retry, shard), shard)).toList();
      if (calls.stream().anyMatch(call -> call.result().isDone())) {
        calls.forEach(Call::cancel);
      } else {
        shards.forEach(this::succeed);
      }
    }
    assertThat(dependencies.countOpen()).isZero();
  }

  @Test
  void callersWhoCancelAProbeAtOnceGetFifteenProbesInAPeriod() {
    Retry retry = opened();
    for (int call = 0; call < 3000; call++) {
      start(retry, "hangs").cancel();
      world.pass(ofMillis(10));
    }
    assertThat(started).hasSize(45);
  }

  @Test
  void aSuccessNeverOpensTheCircuit() {
    var breaker = CircuitBreaker.of(0.5);
    Retry retry = attempts(1).circuitBreaker(breaker).build();
    IntStream.range(0, 10).forEach(call -> limitOf(() -> retry.call(new Script(down))));
    clock.advance(Duration.ofDays(1));
    IntStream.range(0, 10).forEach(call -> retry.run(() -> {}));
    assertThat(breaker.isOpen()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 100})
  void aDefaultWindowThatFillsInUnderASecondComesWithAdvice(int millisApart) {
    Retry retry = attempts(1).circuitBreaker(CircuitBreaker.of(0.5)).build();
    for (int call = 0; call < 10; call++) {
      retry.run(() -> clock.advance(ofMillis(millisApart)));
      limitOf(() -> retry.call(new Script(down)));
      clock.advance(ofMillis(millisApart));
    }
    assertThat(logged.get(0).getMessage())
        .endsWith(
            millisApart == 10
                ? "Raise circuit-window to 100 or more."
                : "10 of the last 20 attempts failed.");
  }

  @Test
  void storedCallsAreToldHowLongItIsOpenAndWhenItCloses() {
    Retry retry = limited(breaker(1), 1);
    var told = new AtomicInteger();
    limitOf(() -> retry.call(new Script(down)));
    world.pass(ofSeconds(4));
    assertThat(Engine.of(retry).readiness(null, told::incrementAndGet))
        .isEqualTo(Readiness.held(new Hold(Hold.Reason.CIRCUIT_OPEN, ofSeconds(6))));
    world.pass(ofSeconds(6));
    assertThat(Engine.of(retry).readiness(null, told::incrementAndGet).firstAttempts())
        .isEqualTo(1);
    retry.run(() -> {});
    assertThat(told).hasValue(1);
    assertThat(Engine.of(retry).readiness(null, () -> {})).isEqualTo(Readiness.FREE);
  }
}
