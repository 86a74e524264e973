package dev.retry;

import static dev.retry.Strategy.always;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.internal.policy.Causes;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;

class NestingTest extends Fixture {

  private static int callsThrough(
      Runner runner, Retry.Builder outer, Retry.Builder inner, Throwable failure) {
    Script bottom = new Script(failure);
    Callable<Object> nested = () -> runner.call(inner, bottom);
    assertThatThrownBy(() -> runner.call(outer, new Script(nested)))
        .satisfies(thrown -> assertThat(Causes.any(thrown, failure::equals)).isTrue());
    return bottom.calls();
  }

  @Runner.Each
  void nestedRetriesMultiplyUnlessTheOuterOneStopsAtALimit(Runner runner) {
    assertThat(callsThrough(runner, attempts(2), attempts(2), down)).isEqualTo(4);
    assertThat(
            callsThrough(
                runner,
                attempts(2).doNotRetryOn(RetryLimitExceededException.class),
                attempts(2),
                down))
        .isEqualTo(2);
  }

  @Runner.Each
  void theSentinelStopsEveryLevelAndDoNotRetryOnStopsOne(Runner runner) {
    assertThat(callsThrough(runner, attempts(3), attempts(2), new DoNotRetryException("no")))
        .isEqualTo(1);
    assertThat(callsThrough(runner, attempts(3), attempts(2).doNotRetryOn(IOException.class), down))
        .isEqualTo(3);
  }

  @Runner.Each
  void anInnerCancellationCancelsTheOuterCall(Runner runner) {
    Retry inner = Retry.of(always()).cancelledBy(Cancellation.after(Duration.ZERO));
    Callable<Object> nested = () -> inner.call(() -> "ok");
    Throwable thrown = catchThrowable(() -> runner.call(attempts(3), new Script(nested)));

    assertThat(Retry.isCancelled(thrown)).isTrue();
    events.assertFinishedOnce(Outcome.CANCELLED, 1, thrown);
  }
}
