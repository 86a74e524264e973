package dev.retry;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.maxAttempts;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.internal.Engine;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/**
 * A lambda's first attempt takes a shortcut if no setting concerns it. Each test has one setting
 * and no other, so that none of them can be overlooked there.
 */
class SingleSettingTest extends Fixture {

  private final Retry.Builder twoAttempts = Retry.builder(maxAttempts(2, always())).clock(clock);

  @Test
  void withNoSettingAFailureIsRetriedAndCounted() throws Exception {
    assertThat(twoAttempts.build().call(new Script(down, "ok"))).isEqualTo("ok");

    var limit = limitOf(() -> twoAttempts.build().run(new Script(down)::call));
    assertThat(limit.attempts()).isEqualTo(2);
    assertThat(limit).hasCause(down);
  }

  @Test
  void withNoSettingAnInterruptedThreadMakesNoAttempt() {
    var attempts = new AtomicInteger();
    Thread.currentThread().interrupt();

    assertThatThrownBy(() -> twoAttempts.build().call(attempts::incrementAndGet))
        .isInstanceOf(RetryCancelledException.class);
    assertThat(attempts).hasValue(0);
  }

  @Test
  void aListenerHearsOfAFirstSuccess() {
    twoAttempts.listener(events).build().run(() -> {});

    events.assertFinishedOnce(Outcome.SUCCESS, 1, null);
  }

  @Test
  void aBudgetEarnsByAFirstSuccess() {
    Retry retry = twoAttempts.budget(RetryBudget.of(0.5)).build();
    limitOf(() -> retry.call(new Script(down)));
    double before = Engine.of(retry).tokens().orElseThrow();

    retry.run(() -> {});

    assertThat(Engine.of(retry).tokens()).hasValue(before + 0.5);
  }

  @Test
  void aCancellationPreventsTheFirstAttempt() {
    var attempts = new AtomicInteger();
    var cancellation = Cancellation.create();
    Retry retry = twoAttempts.build().cancelledBy(cancellation);
    cancellation.cancel();

    assertThatThrownBy(() -> retry.call(attempts::incrementAndGet))
        .isInstanceOf(RetryCancelledException.class);
    assertThat(attempts).hasValue(0);
  }

  @Test
  void aTimeLimitCountsTheFirstAttempt() {
    Retry retry = twoAttempts.giveUpAfter(ofSeconds(5)).build();

    var limit =
        limitOf(
            () ->
                retry.run(
                    () -> {
                      clock.advance(ofSeconds(6));
                      throw down;
                    }));

    assertThat(limit.outcome()).isEqualTo(Outcome.TIME_EXHAUSTED);
    assertThat(limit.attempts()).isOne();
  }

  @Test
  void aTimeoutEndsTheFirstAttempt() {
    Retry retry = Retry.builder(Strategy.never()).attemptTimeout(ofMillis(10)).build();

    assertThat(limitOf(() -> retry.run(() -> Thread.sleep(5000))))
        .hasCauseInstanceOf(AttemptTimeoutException.class);
  }

  @Test
  void aGuardIsAskedBeforeTheFirstAttempt() {
    var asked = new AtomicInteger();
    Retry retry =
        with(
            twoAttempts,
            policy ->
                policy.guard =
                    channel -> {
                      asked.incrementAndGet();
                      return null;
                    });

    assertThat(retry.call(asked::get)).isOne();
  }
}
