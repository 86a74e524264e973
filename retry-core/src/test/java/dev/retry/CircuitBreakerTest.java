package dev.retry;

import static dev.retry.Strategy.always;
import static dev.retry.Waiting.inThread;
import static dev.retry.Waiting.resultOf;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.logging.LogRecord;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CircuitBreakerTest extends Fixture {

  private final CircuitBreaker breaker = CircuitBreaker.of(0.5, 4, ofSeconds(10));
  private final Retry once = attempts(1).circuitBreaker(breaker).build();

  private void play(Object... steps) {
    for (Object step : steps) {
      var unused = catchThrowable(() -> once.call(new Script(step)));
    }
  }

  private void open() {
    play(down, down, down, down);
    assertThat(breaker.isOpen()).isTrue();
  }

  private void assertRefused(Runner runner) {
    Script script = new Script("ok");
    var limit = limitOf(() -> runner.call(once, script));
    assertThat(limit)
        .isInstanceOf(CircuitOpenException.class)
        .hasNoCause()
        .hasMessage("retry gave up after 0 attempts: the circuit is open");
    assertThat(limit.outcome()).isEqualTo(Outcome.BUDGET_EXHAUSTED);
    assertThat(script.calls()).isZero();
  }

  @Runner.Each
  void itOpensAtItsShareOfAFullWindowAndThenRefusesFirstAttempts(Runner runner) {
    play(down, "ok", "ok");
    assertThat(breaker.isOpen()).isFalse();
    play(down);

    assertRefused(runner);
    assertThat(logged)
        .map(LogRecord::getMessage)
        .containsExactly("The circuit of retry is open for 10s: 2 of the last 4 attempts failed.");
  }

  @Test
  void onlyTheLastAttemptsCount() {
    play(down, "ok", "ok", "ok", down, "ok", "ok", "ok", "ok", "ok", down, "ok", "ok");
    assertThat(breaker.isOpen()).isFalse();
    play(down);
    assertThat(breaker.isOpen()).isTrue();
  }

  @Test
  void aHardStopIsAnAnswerAndACancellationIsNothing() {
    play(
        down,
        new InterruptedException(),
        new CancellationException(),
        new DoNotRetryException("no"),
        new DoNotRetryException("no"));
    assertThat(breaker.isOpen()).isFalse();
    play(down);
    assertThat(breaker.isOpen()).isTrue();
  }

  @Runner.Each
  void aCallThatOpensItBeginsNoWaitAndItsFallbackAnswers(Runner runner) {
    Object answer =
        runner.callWithFallback(
            attempts(9).circuitBreaker(breaker), new Script(down), limit -> List.of(limit));

    assertThat((List<?>) answer)
        .singleElement()
        .isInstanceOfSatisfying(
            CircuitOpenException.class, limit -> assertThat(limit).hasCause(down));
    assertThat(clock.waits()).hasSize(3);
    events.assertFinishedOnce(Outcome.BUDGET_EXHAUSTED, 4, down);
  }

  @Runner.Each
  void aRejectedValueIsAFailure(Runner runner) {
    var limit =
        limitOf(
            () ->
                runner.callUntil(
                    attempts(9).circuitBreaker(breaker), new Script("pending"), value -> false));

    assertThat(limit).isInstanceOf(CircuitOpenException.class);
    assertThat(limit.lastResult()).isEqualTo("pending");
  }

  @Runner.Each
  void aCallThatWasWaitingWhenItOpenedMakesNoFurtherAttempt(Runner runner) {
    Retry retry =
        Retry.builder(always())
            .clock(clock)
            .circuitBreaker(breaker)
            .listener(failed -> open())
            .build();

    var limit = limitOf(() -> runner.call(retry, new Script(down)));

    assertThat(limit).isInstanceOf(CircuitOpenException.class);
    assertThat(limit.attempts()).isEqualTo(1);
  }

  @Runner.Each
  void aProbeThatIsAnsweredClosesItAndEmptiesTheWindow(Runner runner) {
    open();
    clock.advance(ofSeconds(10).minusNanos(1));
    assertRefused(runner);
    clock.advance(ofNanos(1));

    assertThat(runner.call(once, new Script("ok"))).isEqualTo("ok");
    play(down, down, down);
    assertThat(breaker.isOpen()).isFalse();
    assertThat(logged)
        .map(record -> record.getLevel().getName())
        .containsExactly("WARNING", "INFO");
  }

  @Runner.Each
  void aProbeThatFailsOpensItAgain(Runner runner) {
    open();
    clock.advance(ofSeconds(19));
    play(down);
    clock.advance(ofSeconds(9));

    assertRefused(runner);
    assertThat(logged.get(1).getMessage()).endsWith("is open for another 10s: the probe failed.");
  }

  @Test
  void thereIsOneProbeUntilItIsCancelledOrHangs() {
    open();
    clock.advance(ofSeconds(10));
    var hanging = once.callAsync(CompletableFuture::new);
    assertRefused(Runner.BLOCKING);
    clock.advance(ofSeconds(10));
    var second = once.callAsync(CompletableFuture::new);
    assertThat(second).isNotDone();

    hanging.cancel(true);
    assertRefused(Runner.BLOCKING);
    second.cancel(true);
    assertThat(once.call(() -> "ok")).isEqualTo("ok");
    assertThat(breaker.isOpen()).isFalse();
  }

  @Test
  void anAttemptThatBeganBeforeTheLastChangeDoesNotCount() {
    List<CompletableFuture<Object>> early =
        Stream.generate(CompletableFuture<Object>::new).limit(5).toList();
    early.forEach(stage -> assertThat(once.callAsync(() -> stage)).isNotDone());
    open();
    early.get(4).complete("ok");
    assertThat(breaker.isOpen()).isTrue();
    clock.advance(ofSeconds(10));
    play("ok");

    early.forEach(stage -> stage.completeExceptionally(down));
    assertThat(breaker.isOpen()).isFalse();
  }

  @Test
  void aBlockingAttemptThatBeganBeforeTheLastChangeDoesNotCountEither() {
    once.run(this::open);
    assertThat(breaker.isOpen()).isTrue();
    clock.advance(ofSeconds(10));
    play("ok");

    Callable<Object> outlastsAnOutage =
        () -> {
          open();
          clock.advance(ofSeconds(10));
          play("ok", "ok", "ok", down);
          play("ok");
          throw down;
        };
    play(outlastsAnOutage);
    assertThat(breaker.isOpen()).isFalse();
    play(down);
    assertThat(breaker.isOpen()).isTrue();
  }

  @Test
  void aShareThatADoubleCannotHoldIsStillExact() {
    CircuitBreaker seven = CircuitBreaker.of(0.07, 100, ofSeconds(1));
    Retry retry = attempts(1).circuitBreaker(seven).build();
    for (int call = 0; call < 100; call++) {
      Script script = new Script(call >= 93 ? down : "ok");
      var unused = catchThrowable(() -> retry.call(script));
    }
    assertThat(seven.isOpen()).isTrue();
  }

  @Test
  void itHasDefaultsAndRefusesBadArguments() {
    assertThat(CircuitBreaker.of(1)).hasToString("CircuitBreaker.of(1.0, 20, 10s)");
    assertThat(CircuitBreaker.of(0.5, 1, ofMillis(5)))
        .hasToString("CircuitBreaker.of(0.5, 1, 5ms)");
    for (double rate : new double[] {0, 1.01, Double.NaN}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> CircuitBreaker.of(rate))
          .withMessageStartingWith("failureRate");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CircuitBreaker.of(0.5, 0, ofSeconds(1)))
        .withMessageStartingWith("window");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CircuitBreaker.of(0.5, 1, Duration.ZERO))
        .withMessageStartingWith("openFor");
  }

  @Runner.Each
  void aProbeLetsTheCallsInsideItThrough(Runner runner) {
    open();
    clock.advance(ofSeconds(10));
    Callable<Object> inner = () -> runner.call(once, new Script("ok"));

    assertThat(runner.call(once, new Script(inner))).isEqualTo("ok");
    assertThat(breaker.isOpen()).isFalse();
  }

  @Test
  void aProbeThatFailsOnlyForThisBreakersRefusalOnAnotherThreadDoesNotKeepItOpen() {
    open();
    clock.advance(ofSeconds(10));

    var limit =
        limitOf(() -> once.call(() -> resultOf(inThread(() -> once.call(() -> "ok")).result())));

    assertThat(limit).hasCauseInstanceOf(CircuitOpenException.class);
    assertThat(breaker.isOpen()).isFalse();
  }

  @Test
  void anAttemptThatStopsForItsCancellationDoesNotCount() {
    for (int call = 0; call < 4; call++) {
      Cancellation cancellation = Cancellation.create();
      Callable<Object> stops =
          () -> {
            cancellation.cancel();
            throw down;
          };
      limitOf(() -> once.cancelledBy(cancellation).call(new Script(stops)));
    }
    assertThat(breaker.isOpen()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInterruptDuringTheConditionCancelsTheAttemptWithOrWithoutATimeout(boolean timed) {
    var fragile = CircuitBreaker.of(1, 1, ofSeconds(10));
    Retry.Builder retry = attempts(3).circuitBreaker(fragile);
    Predicate<Object> interrupted =
        value -> {
          Thread.currentThread().interrupt();
          return false;
        };

    Retry built = (timed ? retry.attemptTimeout(ofHours(1)) : retry).build();
    assertCancelled(catchThrowable(() -> built.callUntil(() -> "soon", interrupted)), null);
    assertThat(fragile.isOpen()).isFalse();
  }

  @Test
  void onlyACallThatTheCircuitEndsIsCountedAsRefused() {
    var refusals = new AtomicInteger();
    Retry counted = with(once.toBuilder(), policy -> policy.onRefusal = refusals::incrementAndGet);
    limitOf(() -> counted.call(new Script(down)));
    play(down, down, down);
    assertThat(refusals).hasValue(0);

    limitOf(() -> counted.call(new Script("ok")));
    assertThat(refusals).hasValue(1);
  }
}
