package dev.retry;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.internal.Engine;
import dev.retry.internal.limit.Dependencies;
import dev.retry.internal.limit.Hold;
import dev.retry.internal.limit.Limits;
import dev.retry.internal.limit.Readiness;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code share-retry-after}. */
class SharedPauseTest extends LimitsFixture {

  private final Retry retry = limited(sharedWait(Limits.UNLIMITED), 1);

  private void pauseFor(Retry under, int seconds) {
    start(under, "throttled");
    fail("throttled", new Throttled(seconds));
    started.clear();
  }

  private void startMany(int count) {
    IntStream.rangeClosed(1, count).forEach(number -> start(retry, "" + number));
  }

  @Test
  void attemptsResumeOneAtATimeAndFasterWithEachSuccess() {
    pauseFor(retry, 5);
    startMany(9);
    world.pass(ofSeconds(5).minusNanos(1));
    assertThat(started).isEmpty();
    world.pass(Duration.ofNanos(1));
    assertThat(started).containsExactly("1");
    fail("1", down);
    assertThat(started).containsExactly("1", "2");
    succeed("2");
    assertThat(started).hasSize(4);
    succeed("3");
    assertThat(started).containsExactly("1", "2", "3", "4", "5", "6");
  }

  @Test
  void attemptsSlowDownWhereTheServerRefusedLastTime() {
    pauseFor(retry, 1);
    startMany(30);
    world.pass(ofSeconds(1));
    List.of("1", "2", "3", "4").forEach(this::succeed);
    List.of("5", "6", "7", "8", "9").forEach(name -> fail(name, new Throttled(1)));
    started.clear();
    world.pass(ofSeconds(1));
    List.of("10", "11", "12", "13").forEach(this::succeed);
    assertThat(started).containsExactly("10", "11", "12", "13", "14");
  }

  @Test
  void anAttemptThatHangsAfterThePauseHoldsUpTheRestForTenSeconds() {
    pauseFor(retry, 1);
    startMany(3);
    world.pass(ofSeconds(10));
    assertThat(started).hasSize(1);
    world.pass(ofSeconds(1));
    assertThat(started).hasSize(3);
  }

  @Test
  void aCallThatCannotOutwaitThePauseEndsAtOnce() {
    Retry hurried = retry.toBuilder().giveUpAfter(ofSeconds(4)).build();
    pauseFor(retry, 5);
    assertThat(start(hurried, "a").limit())
        .hasMessage(
            "retry gave up after 0 attempts: no time left to wait for the pause that the server asked for");
  }

  @Test
  void aQueuedCallEndsAsSoonAsAPauseIsKnownToBeTooLong() {
    dependencies.configure(sharedWait(1), world);
    start(retry, "a");
    Call hurried = start(retry.toBuilder().giveUpAfter(ofSeconds(4)).build(), "b");
    fail("a", new Throttled(5));
    assertThat(hurried.limit().outcome()).isEqualTo(Outcome.TIME_EXHAUSTED);
    assertThat(started).containsExactly("a");
  }

  @Test
  void aPauseBindsEachCallForAtMostItsOwnLimit() {
    pauseFor(retry, 3600);
    start(retry, "patient");
    start(retry.toBuilder().maxRetryAfter(ofSeconds(2)).build(), "impatient");
    world.pass(ofSeconds(2));
    assertThat(started).containsExactly("impatient");
    succeed("impatient");
    world.pass(ofSeconds(28));
    assertThat(started).containsExactly("impatient", "patient");
  }

  @Test
  void aShortWaitIsObeyedAlthoughALongerOneNoLongerBinds() {
    pauseFor(retry, 3600);
    world.pass(ofSeconds(30));
    pauseFor(retry, 5);
    start(retry, "a");
    world.pass(ofSeconds(4));
    assertThat(started).isEmpty();
    world.pass(ofSeconds(1));
    assertThat(started).containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 25})
  void shorterWaitsThatFollowDoNotEndAPause(int responses) {
    pauseFor(retry, 3600);
    world.pass(ofSeconds(40));
    startMany(responses);
    for (int number = 1; number <= responses; number++) {
      fail("" + number, new Throttled(28 - number));
    }
    started.clear();
    start(retry, "a");
    world.pass(ofSeconds(27).minusNanos(1));
    assertThat(started).isEmpty();
    world.pass(Duration.ofNanos(1));
    assertThat(started).containsExactly("a");
  }

  @Test
  void aKeyIsShownAsPausedOnlyWhileThePauseBindsItsCalls() {
    Retry busy = keyed(retry, "busy");
    pauseFor(busy, 3600);
    world.pass(ofSeconds(29));
    assertThat(dependencies.countPaused()).isEqualTo(1);
    world.pass(ofSeconds(1));
    assertThat(dependencies.countPaused()).isZero();
    start(busy.toBuilder().maxRetryAfter(ofSeconds(50)).build(), "patient");
    assertThat(dependencies.countPaused()).isEqualTo(1);
  }

  @Test
  void aRetryThatCannotOutwaitThePauseEndsBeforeItsOwnWait() {
    Retry twice = limited(sharedWait(Limits.UNLIMITED), 2);
    Call hurried = start(twice.toBuilder().giveUpAfter(ofSeconds(4)).build(), "hurried");
    Call justInTime = start(twice.toBuilder().giveUpAfter(ofSeconds(5)).build(), "in time");
    pauseFor(retry, 5);
    fail("hurried", down);
    fail("in time", down);
    assertThat(hurried.limit())
        .hasMessageContaining("the pause that the server asked for")
        .hasCause(down);
    assertThat(justInTime.result()).isNotDone();
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 4})
  void aRetrysOwnWaitIsNotQueueTime(int pauseSeconds) {
    var limits = new Limits(null, null, false, Limits.UNLIMITED, true, ofSeconds(2));
    Call waitsOneSecond = start(limited(limits, 2), "a");
    pauseFor(retry, pauseSeconds);
    fail("a", down);
    assertThat(waitsOneSecond.result().isDone()).isEqualTo(pauseSeconds == 4);
  }

  @Test
  void nestedCallsResumeOneAtATimeToo() {
    pauseFor(retry, 1);
    var unused = retry.callAsync(() -> fanOut(retry, "a", "b", "c"));
    world.pass(ofSeconds(1));
    assertThat(started).containsExactly("a");
    succeed("a");
    assertThat(started).containsExactly("a", "b");
    world.pass(ofSeconds(10));
    assertThat(started).containsExactly("a", "b", "c");
  }

  @Test
  void withoutAPauseOrALimitNestedCallsRunTogether() {
    var unused = retry.callAsync(() -> fanOut(retry, "a", "b", "c"));
    assertThat(started).containsExactly("a", "b", "c");
  }

  @Test
  void aPlaceThatWasGrantedJustBeforeAPauseIsNotUsedDuringIt() {
    dependencies.configure(sharedWait(2), world);
    List.of("a", "b", "c").forEach(name -> start(retry, name));
    answerWithoutRunningTimers("a");
    fail("b", new Throttled(5));
    assertThat(started).containsExactly("a", "b");
    world.pass(ofSeconds(5));
    assertThat(started).containsExactly("a", "b", "c");
  }

  @Test
  void aPauseBindsOnlyItsKey() {
    pauseFor(keyed(retry, "busy"), 5);
    List.of("busy", "calm").forEach(key -> start(keyed(retry, key), key));
    assertThat(started).containsExactly("calm");
    assertThat(dependencies.countPaused()).isEqualTo(1);
    assertThat(dependencies.troubledKeys(9))
        .containsExactly(new Dependencies.TroubledKey("busy", false));
    world.pass(ofSeconds(5));
    assertThat(dependencies.countPaused()).isZero();
  }

  @Test
  void switchingItOffEndsAPause() {
    pauseFor(retry, 20);
    startMany(2);
    dependencies.configure(Limits.NONE, world);
    world.pass(Duration.ZERO);
    assertThat(started).hasSize(2);
  }

  @Test
  void withoutTheSettingAWaitIsNotShared() {
    dependencies.configure(places(5), world);
    pauseFor(retry, 20);
    startMany(2);
    assertThat(started).hasSize(2);
  }

  @Test
  void aNestedCallObeysThePauseAndDoesNotWaitForItsLender() {
    pauseFor(retry, 1);
    var unused = retry.callAsync(() -> start(retry, "inner").result());
    world.pass(ofSeconds(1));
    assertThat(started).containsExactly("inner");
  }

  @Test
  void storedCallsAreHeldForThePause() {
    pauseFor(retry, 5);
    var told = new AtomicInteger();
    assertThat(Engine.of(retry).readiness(null, told::incrementAndGet))
        .isEqualTo(Readiness.held(new Hold(Hold.Reason.PAUSED, ofSeconds(5))));
    world.pass(ofSeconds(5));
    assertThat(told).hasValue(1);
    assertThat(Engine.of(retry).readiness(null, () -> {}).firstAttempts()).isEqualTo(1);
  }

  @Runner.Each
  void aVirtualClockSkipsAPause(Runner runner) {
    Retry virtual = limited(sharedWait(1), 1, clock);
    limitOf(() -> runner.call(virtual, new Script(new Throttled(20))));
    assertThat(runner.call(virtual, new Script("ok"))).isEqualTo("ok");
    assertThat(clock.waits()).containsExactly(ofSeconds(20));
  }
}
