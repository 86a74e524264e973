package dev.retry;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.internal.Engine;
import dev.retry.internal.limit.Hold;
import dev.retry.internal.limit.Limits;
import dev.retry.internal.limit.Readiness;
import dev.retry.internal.spi.StepResult;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Stored calls cannot queue for a place, so one is kept for them while they are fetched. */
class StoredCallPlacesTest extends LimitsFixture {

  private final AtomicInteger told = new AtomicInteger();

  private Readiness readiness(Retry retry) {
    return Engine.of(retry).readiness(null, told::incrementAndGet);
  }

  private static StepResult held(Hold.Reason reason) {
    return new StepResult.Held(Hold.of(reason));
  }

  /** Leaves the only place kept for stored calls, with the caller "b" waiting behind them. */
  private Retry withAKeptPlace(Limits limits) {
    Retry retry = limited(limits, 1);
    start(retry, "a");
    start(retry, "b");
    readiness(retry);
    succeed("a");
    assertThat(told).hasValue(1);
    assertThat(started).containsExactly("a");
    return retry;
  }

  @Test
  void aStoredCallTakesAFreePlaceAndGivesItBack() {
    Retry retry = limited(places(2), 1);
    start(retry, "a");
    var takenMeanwhile = new AtomicInteger();
    Callable<Object> looks = () -> takenMeanwhile.addAndGet(placesTaken());

    assertThat(Stored.fresh().step(retry, looks)).isInstanceOf(StepResult.Done.class);
    assertThat(takenMeanwhile).hasValue(2);
    assertThat(placesTaken()).isEqualTo(1);
  }

  @Test
  void aStoredCallFindsNoPlaceWhileAllAreTaken() {
    Retry retry = limited(places(1), 1);
    start(retry, "a");

    assertThat(Stored.fresh().step(retry, "ok")).isEqualTo(held(Hold.Reason.NO_PLACE));
    assertThat(Stored.fresh().key("other").step(retry, "ok")).isInstanceOf(StepResult.Done.class);
  }

  @Test
  void aKeptPlaceThatIsUsedLeavesNoTimerAndGoesToTheNextCaller() {
    Retry retry = withAKeptPlace(places(1));

    assertThat(Stored.fresh().step(retry, "ok")).isInstanceOf(StepResult.Done.class);
    world.pass(Duration.ZERO);

    assertThat(started).containsExactly("a", "b");
    assertThat(world.pending()).isZero();
  }

  @Test
  void aKeptPlaceThatIsGivenBackGoesToTheNextCallerAtOnce() {
    Retry retry = withAKeptPlace(places(1));

    Engine.of(retry).giveBackKeptPlace(null);
    world.pass(Duration.ZERO);

    assertThat(started).containsExactly("a", "b");
    assertThat(world.pending()).isZero();
  }

  @Test
  void givingBackWhenNothingIsKeptYetChangesNothing() {
    Retry retry = limited(places(1), 1);
    Engine.of(retry).giveBackKeptPlace(null);
    start(retry, "a");
    readiness(retry);

    Engine.of(retry).giveBackKeptPlace(null);
    assertThat(placesTaken()).isEqualTo(1);
    succeed("a");
    assertThat(told).hasValue(1);
  }

  @Test
  void aPlaceIsKeptForHalfASecond() {
    withAKeptPlace(places(1));

    world.pass(ofMillis(499));
    assertThat(started).containsExactly("a");
    world.pass(ofMillis(1));
    assertThat(started).containsExactly("a", "b");
  }

  @Test
  void aKeptPlaceCountsOnTopOfTheFreeOnes() {
    Retry retry = limited(places(3), 1);
    List.of("a", "b", "c").forEach(name -> start(retry, name));
    readiness(retry);
    List.of("a", "b", "c").forEach(this::succeed);

    assertThat(placesTaken()).isEqualTo(1);
    assertThat(readiness(retry)).isEqualTo(new Readiness(3, 3, null));
  }

  @Test
  void aKeptPlaceDoesNotOverflowWhenTheLimitIsLifted() {
    Retry retry = withAKeptPlace(places(1));

    dependencies.configure(sharedWait(Limits.UNLIMITED), world);

    assertThat(readiness(retry)).isEqualTo(Readiness.FREE);
  }

  @Test
  void ofTwoPlacesThatComeFreeTogetherStoredCallsAndCallersGetOneEach() {
    Retry retry = withAKeptPlace(places(1));
    Engine.of(retry).giveBackKeptPlace(null);
    start(retry, "c");
    start(retry, "d");
    readiness(retry);

    dependencies.configure(places(3), world);
    world.pass(Duration.ZERO);

    assertThat(told).hasValue(2);
    assertThat(started).containsExactly("a", "b", "c");
  }

  @Test
  void storedCallsTakeTheirTurnBetweenTwoCallers() {
    Retry retry = withAKeptPlace(places(1));
    start(retry, "c");
    Callable<Object> asksForMore = () -> readiness(retry);

    Stored.fresh().step(retry, asksForMore);
    dependencies.configure(places(2), world);
    world.pass(Duration.ZERO);

    assertThat(told).hasValue(2);
    assertThat(started).containsExactly("a", "b");
  }

  @Test
  void storedCallsGetEveryPlaceThatNoCallerWaitsFor() {
    Retry retry = limited(places(1), 1);
    start(retry, "a");
    readiness(retry);
    succeed("a");
    Callable<Object> asksForMore = () -> readiness(retry);

    Stored.fresh().step(retry, asksForMore);

    assertThat(told).hasValue(2);
    assertThat(placesTaken()).isEqualTo(1);
  }

  @Test
  void aStoredCallObeysAPause() {
    Retry retry = limited(sharedWait(5), 1);
    start(retry, "a");
    fail("a", new Throttled(5));

    assertThat(Stored.fresh().step(retry, "ok")).isEqualTo(held(Hold.Reason.PAUSED));
    world.pass(ofSeconds(5));
    assertThat(Stored.fresh().step(retry, "ok")).isInstanceOf(StepResult.Done.class);
  }

  @Test
  void aKeptPlaceIsNotUsedDuringAPauseThatBeganLater() {
    Retry retry = limited(sharedWait(2), 1);
    start(retry, "a");
    start(retry, "b");
    readiness(retry);
    succeed("a");
    fail("b", new Throttled(5));

    assertThat(Stored.fresh().step(retry, "ok")).isEqualTo(held(Hold.Reason.PAUSED));
    assertThat(placesTaken()).isZero();
  }

  @Test
  void afterAPauseOneStoredCallGoesFirstAndTheRestWaitForItsAnswer() {
    Retry retry = limited(sharedWait(5), 1);
    start(retry, "a");
    fail("a", new Throttled(5));
    world.pass(ofSeconds(5));
    assertThat(readiness(retry)).isEqualTo(new Readiness(1, 1, null));

    start(retry, "b");
    assertThat(readiness(retry)).isEqualTo(Readiness.held(Hold.of(Hold.Reason.PAUSED)));
    succeed("b");
    assertThat(readiness(retry).firstAttempts()).isEqualTo(2);
  }
}
