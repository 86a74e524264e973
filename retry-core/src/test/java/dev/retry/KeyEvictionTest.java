package dev.retry;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.internal.Engine;
import dev.retry.internal.limit.Dependencies;
import dev.retry.internal.limit.Dependency;
import dev.retry.internal.limit.Limits;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which keys keep their state when there are too many. */
class KeyEvictionTest extends LimitsFixture {

  private static final int MOST = Dependencies.MOST_KEYS;

  private static final Limits BUDGET =
      new Limits(new Limits.Budget(0.1, 5), null, false, Limits.UNLIMITED, false, ofSeconds(30));

  private Dependency use(String key) {
    Dependency state = dependencies.retain(key);
    state.release();
    return state;
  }

  private void useKeys(String prefix, int count) {
    IntStream.range(0, count).forEach(number -> use(prefix + number));
  }

  /** Whether the key has the same state after so many other keys that no idle one is left. */
  private boolean outlivesOtherKeys(String key) {
    Dependency before = use(key);
    useKeys("other ", 3 * MOST);
    return use(key).equals(before);
  }

  @Test
  void theKeyAfterTheLastThatFitsDropsHalfOfTheOthers() {
    useKeys("key ", MOST);
    assertThat(dependencies.keyCount()).isEqualTo(MOST);

    use("one more");
    assertThat(dependencies.keyCount()).isEqualTo(MOST / 2 + 1);
  }

  @Test
  void keysThatWereUsedSinceTheLastCleanUpAreDroppedLast() {
    useKeys("old ", MOST + 1);
    Dependency recent = use("recent");
    useKeys("new ", MOST / 2);

    assertThat(dependencies.keyCount()).isLessThan(MOST * 6 / 10);
    assertThat(use("recent")).isSameAs(recent);
  }

  @Test
  void busyKeysAreKeptBeyondTheLimitAndDroppedOnceTheyHaveGrownByATenth() {
    var busy = IntStream.rangeClosed(0, MOST).mapToObj(n -> dependencies.retain("" + n)).toList();
    busy.forEach(Dependency::release);

    useKeys("key ", MOST / 10 - 1);
    assertThat(dependencies.keyCount()).isEqualTo(MOST + MOST / 10);
    use("one more");
    assertThat(dependencies.keyCount()).isEqualTo(MOST / 2 + 1);
  }

  @Test
  void aKeyThatHasSpentATokenIsKeptUntilItHasEarnedItBack() {
    Stored.failedOnce().key("a").step(limited(BUDGET, 9), down);
    assertThat(outlivesOtherKeys("a")).isTrue();

    world.pass(ofSeconds(10));
    assertThat(outlivesOtherKeys("a")).isFalse();
  }

  @Test
  void aKeyWithAFailureInItsWindowIsKeptUntilThatHasLeftTheWindow() {
    Retry retry = keyed(limited(breaker(2), 1), "a");
    limitOf(() -> retry.call(new Script(down)));
    assertThat(outlivesOtherKeys("a")).isTrue();

    retry.run(() -> {});
    retry.run(() -> {});
    assertThat(outlivesOtherKeys("a")).isFalse();
  }

  @Test
  void aPausedKeyIsKept() {
    Retry retry = keyed(limited(sharedWait(5), 1), "a");
    limitOf(() -> retry.call(new Script(new Throttled(20))));

    assertThat(outlivesOtherKeys("a")).isTrue();
    assertThat(dependencies.countPaused()).isEqualTo(1);
    assertThat(dependencies.troubledKeys(9))
        .containsExactly(new Dependencies.TroubledKey("a", false));
  }

  @Test
  void keysWithAFailureAreHalvedLikeHealthyOnes() {
    Retry retry = limited(BUDGET, 9);
    IntStream.rangeClosed(0, MOST).forEach(n -> Stored.failedOnce().key("" + n).step(retry, down));

    assertThat(dependencies.keyCount()).isEqualTo(MOST / 2 + 1);
  }

  @Test
  void nothingThatAStoredCallDoesKeepsItsKeyBusy() {
    Retry retry = limited(places(1), 9);
    Stored.fresh().key("a").step(retry, down);
    Stored.fresh().key("a").lose(retry, down);
    Engine.of(retry).readiness("a", () -> {});
    Engine.of(retry).giveBackKeptPlace("a");

    assertThat(outlivesOtherKeys("a")).isFalse();
  }

  @Test
  void onlyKeysInTroubleAreCountedAndListed() {
    Retry retry = limited(breaker(1), 1);
    keyed(retry, "healthy").run(() -> {});
    limitOf(() -> keyed(retry, "down").call(new Script(down)));

    assertThat(dependencies.countOpen()).isEqualTo(1);
    assertThat(dependencies.countPaused()).isZero();
    assertThat(dependencies.troubledKeys(9))
        .containsExactly(new Dependencies.TroubledKey("down", true));
  }
}
