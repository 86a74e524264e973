package dev.retry;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.internal.Engine;
import dev.retry.internal.limit.Hold;
import dev.retry.internal.limit.Limits;
import dev.retry.internal.limit.Readiness;
import dev.retry.internal.time.Shutdown;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

/** What a poller is told before it fetches stored calls. */
class ReadinessTest extends LimitsFixture {

  private static Limits budget(int tokens, int places) {
    return new Limits(new Limits.Budget(0.1, tokens), null, false, places, false, ofSeconds(30));
  }

  private static Readiness readiness(Retry retry) {
    return Engine.of(retry).readiness(null, () -> {});
  }

  @Test
  void withoutALimitEveryCallIsReady() {
    assertThat(readiness(attempts(3).build())).isEqualTo(Readiness.FREE);
    assertThat(Engine.of(attempts(3).build()).holdOf("key", true)).isNull();
  }

  @Test
  void aShutdownHoldsEveryCall() {
    var shutdown = new Shutdown();
    Retry retry = stoppedBy(shutdown, attempts(3));
    assertThat(readiness(retry)).isEqualTo(Readiness.FREE);

    shutdown.begin(Duration.ZERO);
    assertThat(readiness(retry)).isEqualTo(Readiness.held(Hold.of(Hold.Reason.SHUTDOWN)));
  }

  @Test
  void switchingRetriesOffHoldsNoFirstAttempt() {
    Engine off = Engine.of(with(attempts(3), policy -> policy.off = true));

    assertThat(off.holdOf(null, false)).isNull();
    assertThat(off.holdOf(null, true)).isEqualTo(Hold.of(Hold.Reason.RETRIES_OFF));
  }

  @Test
  void aCircuitThatIsSetToOpenHoldsEveryCall() {
    Retry retry = limited(new Limits(null, null, true, 5, false, ofSeconds(30)), 3);

    assertThat(readiness(retry)).isEqualTo(Readiness.held(Hold.of(Hold.Reason.FORCED_OPEN)));
  }

  @Test
  void aBudgetAllowsOneRetryForEachWholeToken() {
    Retry retry = limited(budget(3, Limits.UNLIMITED), 9);
    assertThat(readiness(retry)).isEqualTo(new Readiness(Limits.UNLIMITED, 3, null));

    Stored.failedOnce().step(retry, down);
    Stored.failedOnce().step(retry, down);
    assertThat(readiness(retry)).isEqualTo(new Readiness(Limits.UNLIMITED, 1, null));
  }

  @Test
  void anEmptyBudgetSaysWhenItWillHaveEarnedAToken() {
    Retry retry = limited(budget(1, Limits.UNLIMITED), 9);
    Stored.failedOnce().step(retry, down);
    world.pass(ofSeconds(4));

    assertThat(readiness(retry))
        .isEqualTo(Readiness.retriesHeld(new Hold(Hold.Reason.NO_BUDGET, ofSeconds(6))));
  }

  @Test
  void retriesAreHeldWhileEveryTurnIsTaken() {
    Retry retry = limited(budget(1, Limits.UNLIMITED), 9);
    List<Readiness> meanwhile = new ArrayList<>();
    Callable<Object> looks = () -> meanwhile.add(readiness(retry));

    Stored.failedOnce().step(retry, looks);

    assertThat(meanwhile).containsExactly(Readiness.retriesHeld(Hold.of(Hold.Reason.NO_TURN)));
  }

  @Test
  void ofTwoHoldsTheOneThatStopsFirstAttemptsIsNamed() {
    Retry retry = limited(budget(1, 1), 9);
    Stored.failedOnce().step(retry, down);
    assertThat(readiness(retry))
        .isEqualTo(new Readiness(1, 0, new Hold(Hold.Reason.NO_BUDGET, ofSeconds(10))));

    start(retry, "a");
    assertThat(readiness(retry)).isEqualTo(Readiness.held(Hold.of(Hold.Reason.NO_PLACE)));
  }

  @Test
  void aHoldCanBeToldInAMessage() {
    assertThat(Hold.Reason.PAUSED.words()).isEqualTo("the server has asked for a pause");
  }
}
