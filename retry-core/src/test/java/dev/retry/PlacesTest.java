package dev.retry;

import static dev.retry.Waiting.eventually;
import static dev.retry.Waiting.failureOf;
import static dev.retry.Waiting.inThread;
import static dev.retry.Waiting.resultOf;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.internal.Engine;
import dev.retry.internal.limit.Hold;
import dev.retry.internal.limit.Limits;
import dev.retry.internal.spi.AttemptCounts;
import dev.retry.internal.spi.Invoker;
import dev.retry.internal.spi.StepResult;
import dev.retry.internal.spi.StoredCallProgress;
import dev.retry.internal.time.Shutdown;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** {@code max-concurrent}. */
class PlacesTest extends LimitsFixture {

  @Test
  void attemptsBeyondTheLimitStartInTheOrderOfTheirArrival() {
    Retry retry = limited(places(2), 1);
    List.of("a", "b", "c", "d", "e").forEach(name -> start(retry, name));
    assertThat(started).containsExactly("a", "b");
    succeed("b");
    fail("a", down);
    assertThat(started).containsExactly("a", "b", "c", "d");
    List.of("c", "d", "e").forEach(this::succeed);
    assertThat(placesTaken()).isZero();
    assertThat(world.pending()).isZero();
  }

  @Test
  void aWaitBetweenAttemptsHoldsNoPlace() {
    Retry retry = limited(places(1), 2);
    start(retry, "a");
    fail("a", down);
    start(retry, "b");
    world.pass(ofSeconds(5));
    assertThat(started).containsExactly("a", "b");
    succeed("b");
    assertThat(started).containsExactly("a", "b", "a");
  }

  @Test
  void eachKeyHasItsOwnPlaces() {
    Retry retry = limited(places(1), 1);
    List.of("a", "A", "a").forEach(key -> start(keyed(retry, key), key));
    start(retry, "none");
    start(keyed(retry, null), "null");
    assertThat(started).containsExactly("a", "A", "none");
  }

  @Test
  void aCallThatGetsNoPlaceInTimeEndsWithoutAnAttempt() {
    Retry retry = limited(places(1), 3);
    start(retry, "a");
    Call late = start(retry, "b");
    world.pass(ofSeconds(30).minusNanos(1));
    assertThat(late.result()).isNotDone();
    world.pass(Duration.ofNanos(1));
    assertThat(late.limit())
        .hasMessage(
            "retry gave up after 0 attempts: no time left to wait for a place under max-concurrent");
    events.assertFinishedOnce(Outcome.TIME_EXHAUSTED, 0, null);
  }

  @Test
  void giveUpAfterCountsTheQueueAndAttemptTimeoutDoesNot() {
    Retry retry = limited(places(1), 1);
    start(retry, "a");
    Call hurried = start(retry.toBuilder().giveUpAfter(ofSeconds(2)).build(), "b");
    Call timed = start(retry.toBuilder().attemptTimeout(ofSeconds(1)).build(), "c");
    world.pass(ofSeconds(2));
    assertThat(hurried.limit()).hasMessageEndingWith("a place under max-concurrent");
    succeed("a");
    succeed("c");
    assertThat(timed.result()).isCompletedWithValue("ok");
  }

  @Test
  void aCancelledCallLeavesTheQueueOrFreesItsPlace() {
    Retry retry = limited(places(1), 1);
    Call running = start(retry, "a");
    start(retry, "b").cancel();
    start(retry, "c");
    running.cancel();
    world.pass(Duration.ZERO);
    assertThat(started).containsExactly("a", "c");
  }

  @Test
  void shutdownEndsAQueuedFirstAttempt() {
    var shutdown = new Shutdown();
    Retry retry = Engine.of(limited(places(1), 1)).with(policy -> policy.shutdown = shutdown);
    start(retry, "a");
    Call queued = start(retry, "b");
    shutdown.end();
    assertThat(failureOf(queued.result())).isInstanceOf(RetryCancelledException.class);
    succeed("a");
    assertThat(placesTaken()).isZero();
  }

  @Test
  void aNewLimitAppliesToThoseWhoWait() {
    Retry retry = limited(places(1), 1);
    List.of("a", "b", "c", "d").forEach(name -> start(retry, name));
    dependencies.configure(places(2), world);
    world.pass(Duration.ZERO);
    assertThat(started).containsExactly("a", "b");
    dependencies.configure(places(1), world);
    succeed("a");
    assertThat(started).hasSize(2);
    dependencies.configure(Limits.NONE, world);
    world.pass(Duration.ZERO);
    assertThat(started).hasSize(4);
  }

  @Test
  void forcingTheCircuitOpenRefusesThoseWhoWaitAndEveryKey() {
    Retry retry = limited(places(1), 1);
    start(retry, "a");
    Call queued = start(retry, "b");
    dependencies.configure(new Limits(null, null, true, 1, false, ofSeconds(30)), world);
    world.pass(Duration.ofDays(1));
    assertThat(queued.limit()).isInstanceOf(CircuitOpenException.class);
    assertThat(start(keyed(retry, "new"), "c").limit()).isInstanceOf(CircuitOpenException.class);
    assertThat(started).containsExactly("a");
  }

  @Runner.Each
  void nestedCallsBorrowThePlaceAtAnyDepth(Runner runner) {
    Retry retry = limited(places(1), 1, clock);
    Callable<Object> innermost = () -> runner.call(retry, new Script("ok"));
    Callable<Object> inner = () -> runner.call(retry, new Script(innermost));
    assertThat(runner.call(retry, new Script(inner))).isEqualTo("ok");
    assertThat(placesTaken()).isZero();
  }

  @Test
  void borrowersTakeTurnsAndKeepThePlaceTakenAfterTheLenderHasEnded() {
    Retry retry = limited(places(1), 1);
    retry.run(() -> List.of("a", "b").forEach(name -> start(retry, name)));
    start(retry, "other");
    assertThat(started).containsExactly("a");
    succeed("a");
    assertThat(started).containsExactly("a", "b");
    succeed("b");
    assertThat(started).containsExactly("a", "b", "other");
  }

  @Test
  void aSecondNestedCallTakesAFreePlace() {
    Retry retry = limited(places(2), 1);
    retry.run(() -> List.of("a", "b", "c").forEach(name -> start(retry, name)));
    assertThat(started).containsExactly("a", "b");
  }

  @Test
  void nestedCallsThatWaitTakeEveryPlaceThatComesFree() {
    Retry retry = limited(places(2), 1);
    var outer = retry.callAsync(() -> fanOut(retry, "a", "b", "c", "d", "e"));
    succeed("b");
    assertThat(started).containsExactly("a", "b", "c");
    succeed("a");
    succeed("c");
    assertThat(started).containsExactly("a", "b", "c", "d", "e");
    List.of("d", "e").forEach(this::succeed);
    assertThat(outer).isCompleted();
    assertThat(placesTaken()).isZero();
    assertThat(world.pending()).isZero();
  }

  @Test
  void aNestedCallThatWaitsLeavesAFreePlaceToThoseWhoCannotBorrow() {
    Retry retry = limited(places(2), 1);
    var unused = retry.callAsync(() -> fanOut(retry, "a", "b", "c"));
    start(retry, "other");
    succeed("b");
    assertThat(started).containsExactly("a", "b", "other");
    succeed("other");
    assertThat(started).endsWith("c");
  }

  @Test
  void aNestedCallThatWaitsInVainLeavesNothingBehind() {
    Retry retry = limited(places(1), 1);
    var outer = retry.callAsync(() -> fanOut(retry, "a", "b"));
    world.pass(ofSeconds(30));
    succeed("a");
    assertThat(failureOf(outer)).hasMessageEndingWith("a place under max-concurrent");
    assertThat(placesTaken()).isZero();
    start(retry, "next");
    assertThat(started).containsExactly("a", "next");
  }

  @Test
  void aCallThatIsChainedToANestedCallBorrowsThePlaceToo() {
    Retry retry = limited(places(1), 1);
    var outer =
        retry.callAsync(
            () -> start(retry, "a").result().thenCompose(value -> start(retry, "b").result()));
    succeed("a");
    assertThat(started).containsExactly("a", "b");
    succeed("b");
    assertThat(outer).isCompletedWithValue("ok");
    assertThat(placesTaken()).isZero();
  }

  @Test
  @SuppressWarnings("FutureReturnValueIgnored") // The engine observes the futures.
  void theFallbackOfANestedCallBorrowsThePlaceToo() {
    Retry retry = limited(places(1), 1);
    Invoker<String> withFallback =
        new Invoker<>() {
          @Override
          public Object attempt(String name, Attempt attempt) {
            return PlacesTest.this.attempt(name);
          }

          @Override
          public boolean hasFallback() {
            return true;
          }

          @Override
          public Recovery recovery(String name, RetryLimitExceededException limit, Throwable last) {
            return () -> start(retry, "spare").result();
          }
        };
    var unused =
        retry.callAsync(
            () -> CompletableFuture.allOf(Engine.of(retry).callAsync(withFallback, "a")));
    fail("a", down);
    assertThat(started).containsExactly("a", "spare");
  }

  @Test
  void withNoQueueTimeACallIsRefusedBeforeItReturns() {
    Retry retry = limited(new Limits(null, null, false, 1, false, Duration.ZERO), 1);
    start(retry, "a");
    assertThat(start(retry, "b").limit()).hasMessageEndingWith("a place under max-concurrent");
    assertThat(world.pending()).isZero();
    succeed("a");
    start(retry, "c");
    assertThat(started).containsExactly("a", "c");
  }

  @Test
  void noCallBeginsToQueueAfterShutdown() {
    var shutdown = new Shutdown();
    Retry retry = Engine.of(limited(places(1), 1)).with(policy -> policy.shutdown = shutdown);
    shutdown.end();
    start(retry, "a");
    assertThat(start(retry, "b").result()).isCompletedExceptionally();
    events.assertFinishedOnce(Outcome.CANCELLED, 0, null);
    assertThat(started).containsExactly("a");
  }

  @Test
  void noPlaceIsLostWhenNoTimerCanBeSet() {
    Retry retry = limited(places(1), 1);
    world.refusesTimers = true;
    Call timed = start(retry.toBuilder().attemptTimeout(ofSeconds(1)).build(), "timed");
    start(retry, "a");
    Call queued = start(retry, "b");
    assertThatThrownBy(() -> retry.run(() -> {})).isInstanceOf(OutOfMemoryError.class);
    succeed("a");
    assertThat(List.of(timed, queued))
        .extracting(call -> failureOf(call.result()))
        .hasOnlyElementsOfType(RetryCancelledException.class);
    assertThat(started).containsExactly("a");
    assertThat(placesTaken()).isZero();
  }

  @Test
  void aCircuitThatOpensRefusesThoseWhoWait() {
    var breaker = new Limits.Breaker(1, 1, ofSeconds(10));
    Retry retry = limited(new Limits(null, breaker, false, 2, false, ofSeconds(30)), 1);
    List.of("a", "b").forEach(name -> start(retry, name));
    List<Call> queued = List.of(start(retry, "c"), start(retry, "d"));
    fail("a", down);
    assertThat(queued).extracting(Call::limit).hasOnlyElementsOfType(CircuitOpenException.class);
    assertThat(placesTaken()).isEqualTo(1);
  }

  @Test
  void aRetryThatHasItsTurnStillQueuesForAPlace() {
    var limits = new Limits(new Limits.Budget(0.1, 4), null, false, 1, false, ofSeconds(30));
    Retry retry = limited(limits, 2);
    start(retry, "a");
    start(retry, "b");
    fail("a", down);
    world.pass(ofSeconds(10));
    assertThat(Engine.of(retry).holdOf(null, true).reason()).isEqualTo(Hold.Reason.NO_PLACE);
    succeed("b");
    assertThat(started).containsExactly("a", "b", "a");
  }

  @Test
  void storedCallsAreToldHowManyPlacesAreFreeAndLookingKeepsNone() {
    Retry retry = limited(places(3), 1);
    Engine engine = Engine.of(retry);
    start(retry, "a");
    assertThat(engine.readiness(null, () -> {}).firstAttempts()).isEqualTo(2);
    assertThat(engine.holdOf(null, false)).isNull();
    List.of("b", "c", "d").forEach(name -> start(retry, name));
    assertThat(engine.holdOf(null, false)).isEqualTo(Hold.of(Hold.Reason.NO_PLACE));
    succeed("a");
    assertThat(started).endsWith("d");
  }

  @Test
  void aBlockedCallerGetsItsPlaceOrLeavesAtAnInterrupt() {
    Retry retry = limited(places(1), 1, clock);
    start(retry, "a");
    var interrupted = inThread(() -> retry.call(() -> "never"));
    eventually(() -> interrupted.thread().getState() == Thread.State.WAITING);
    var patient = inThread(() -> retry.call(() -> "ok"));
    interrupted.thread().interrupt();
    assertThat(failureOf(interrupted.result())).isInstanceOf(RetryCancelledException.class);
    succeed("a");
    assertThat(resultOf(patient.result())).isEqualTo("ok");
    assertThat(clock.waits()).isEmpty();
  }

  @Test
  void storedCallsAndWaitingCallersTakeTurns() {
    Retry retry = limited(places(1), 1);
    Engine engine = Engine.of(retry);
    var told = new AtomicInteger();
    List.of("a", "b", "c").forEach(name -> start(retry, name));
    assertThat(storedStep(engine)).isEqualTo(new StepResult.Held(Hold.of(Hold.Reason.NO_PLACE)));
    assertThat(engine.readiness(null, told::incrementAndGet).firstAttempts()).isZero();

    succeed("a");
    assertThat(told).hasValue(1);
    assertThat(engine.readiness(null, () -> {}).firstAttempts()).isEqualTo(1);
    assertThat(storedStep(engine)).isInstanceOf(StepResult.Done.class);
    assertThat(engine.readiness(null, told::incrementAndGet).hold().reason())
        .isEqualTo(Hold.Reason.NO_PLACE);
    world.pass(Duration.ZERO);
    succeed("b");
    assertThat(started).containsExactly("a", "stored", "b");

    world.pass(ofMillis(500)); // No stored call has come for the place that was kept.
    assertThat(started).endsWith("c");
  }

  private StepResult storedStep(Engine engine) {
    var progress = new StoredCallProgress("id", AttemptCounts.NONE, Duration.ZERO);
    return engine.step((name, attempt) -> started.add(name), "stored", progress);
  }
}
