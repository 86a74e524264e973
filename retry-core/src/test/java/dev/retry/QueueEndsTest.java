package dev.retry;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.internal.limit.Limits;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The moment at which a call leaves the queue without a place, and what it leaves behind. */
class QueueEndsTest extends LimitsFixture {

  private static Limits placesAndBreaker(int most) {
    return new Limits(null, breaker(1).breaker(), false, most, false, ofSeconds(30));
  }

  @Test
  void aCircuitThatOpensRefusesThoseWhoWaitAlthoughNoPlaceComesFree() {
    Retry retry = limited(placesAndBreaker(2), 1);
    List<Call> calls = Stream.of("a", "b", "c", "d").map(name -> start(retry, name)).toList();
    dependencies.configure(placesAndBreaker(1), world);

    fail("a", down);

    assertThat(calls.subList(2, 4))
        .extracting(Call::limit)
        .allMatch(CircuitOpenException.class::isInstance);
    assertThat(world.pending()).isZero();
  }

  @Test
  void forcingTheCircuitOpenRefusesNestedCallsThatWaitAtOnce() {
    Retry retry = limited(places(1), 1);
    List<Call> nested = retry.call(() -> List.of(start(retry, "a"), start(retry, "b")));

    dependencies.configure(new Limits(null, null, true, 1, false, ofSeconds(30)), world);
    world.pass(Duration.ZERO);

    assertThat(nested.get(1).limit()).isInstanceOf(CircuitOpenException.class);
    succeed("a");
    assertThat(placesTaken()).isZero();
  }

  @Test
  void aNestedCallDoesNotBorrowThePlaceOfAnotherKey() {
    Retry retry = limited(places(1), 1);
    start(keyed(retry, "busy"), "a");

    keyed(retry, "free").run(() -> start(keyed(retry, "busy"), "nested"));

    assertThat(started).containsExactly("a");
  }

  @Test
  void aBorrowerThatALongerPauseEndsGivesItsLendersPlaceBack() {
    Retry retry = limited(sharedWait(5), 1);
    List.of("a", "b").forEach(name -> start(retry, name));
    Call nested =
        retry.call(
            () -> {
              fail("a", new Throttled(5));
              return start(retry, "nested");
            });
    world.pass(ofSeconds(1));
    assertThat(placesTaken()).isEqualTo(2);

    fail("b", new Throttled(30));

    assertThat(nested.limit()).hasMessageEndingWith("the pause that the server asked for");
    assertThat(placesTaken()).isZero();
  }

  @Test
  void aCallOutwaitsAPauseThatIsExactlyAsLongAsItsPatience() {
    Retry retry = limited(sharedWait(5), 1);
    start(retry, "a");
    fail("a", new Throttled(30));

    start(retry, "b");
    world.pass(ofSeconds(30));

    assertThat(started).containsExactly("a", "b");
  }

  @Test
  void aPauseThatIsTooLongEndsACallAtOnceWhateverTheClockReads() {
    world.pass(Duration.ofDays(1));
    Retry retry = limited(sharedWait(5), 1);
    start(retry, "a");
    fail("a", new Throttled(20));

    Call hurried = start(retry.toBuilder().giveUpAfter(ofSeconds(19)).build(), "b");

    assertThat(hurried.limit()).hasMessageEndingWith("the pause that the server asked for");
  }

  @Test
  void theQueueTimeRunsOnWhenAPauseSendsACallBackToTheQueue() {
    world.pass(Duration.ofDays(1));
    Retry retry = limited(sharedWait(2), 1);
    List.of("a", "b").forEach(name -> start(retry, name));
    Call queued = start(retry, "c");
    world.pass(ofSeconds(20));

    answerWithoutRunningTimers("a");
    fail("b", new Throttled(11));

    assertThat(queued.limit()).hasMessageEndingWith("the pause that the server asked for");
    assertThat(placesTaken()).isZero();
  }

  @Test
  void eachAttemptHasAQueueTimeOfItsOwn() {
    Retry retry = limited(places(1), 2);
    start(retry, "a");
    Call twice = start(retry, "b");
    start(retry, "c");
    world.pass(ofSeconds(20));
    succeed("a");
    fail("b", down);

    world.pass(ofSeconds(30));
    assertThat(twice.result()).isNotDone();
    world.pass(ofSeconds(1));
    assertThat(twice.limit()).hasMessageContaining("a place under max-concurrent");
  }

  @Runner.Each
  void aPauseThatAVirtualClockSkipsCountsTowardsTheTimeLimit(Runner runner) {
    Retry retry = limited(sharedWait(1), 9, clock);
    limitOf(() -> retry.toBuilder().giveUpAfter(ofSeconds(1)).build().call(throttled(20)));

    Retry.Builder limitedInTime = retry.toBuilder().giveUpAfter(ofSeconds(22));
    var limit = limitOf(() -> runner.call(limitedInTime, Script.failing()));

    assertThat(limit.attempts()).isEqualTo(3);
  }

  private static Script throttled(int seconds) {
    return new Script(new Throttled(seconds));
  }

  @Test
  void aCircuitThatIsSetToOpenDuringAnAttemptRefusesTheRetryBeforeItsWait() {
    Retry retry = limited(places(1), 2);
    Call call = start(retry, "a");
    dependencies.configure(new Limits(null, null, true, 1, false, ofSeconds(30)), world);

    fail("a", down);

    assertThat(call.limit()).isInstanceOf(CircuitOpenException.class);
  }
}
