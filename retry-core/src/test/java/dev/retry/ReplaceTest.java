package dev.retry;

import static dev.retry.Strategy.always;
import static dev.retry.Waiting.eventually;
import static dev.retry.Waiting.failureOf;
import static dev.retry.Waiting.inThread;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.internal.Engine;
import dev.retry.internal.limit.Dependencies;
import dev.retry.internal.time.Shutdown;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Settings that are swapped while a retry is in use. */
class ReplaceTest extends Fixture {

  private final Shutdown shutdown = new Shutdown();

  private Retry switched(boolean off, Retry.Builder builder) {
    return with(
        builder,
        policy -> {
          policy.off = off;
          policy.shutdown = shutdown;
        });
  }

  private static int attemptsOf(Retry retry) {
    return limitOf(() -> retry.call(Script.failing())).attempts();
  }

  @Test
  void copiesFollowExceptInWhatTheySetThemselves() {
    Retry live = Engine.of(attempts(2).build()).replaceable(new Dependencies());
    Retry cancellable = live.cancelledBy(Cancellation.create());
    Retry limited = cancellable.toBuilder().giveUpAfter(ofSeconds(2)).build();

    Engine.of(live).replace(attempts(9).giveUpAfter(ofSeconds(4)).build());

    assertThat(Stream.of(live, cancellable, limited).map(ReplaceTest::attemptsOf))
        .containsExactly(5, 5, 3);
  }

  @Runner.Each
  void aRunningCallFollowsFromItsNextFailureEvenIntoANewTimeLimit(Runner runner) {
    Retry live = Engine.of(attempts(2).build()).replaceable(new Dependencies());
    Callable<Object> changes =
        () -> {
          Engine.of(live).replace(attempts(9).giveUpAfter(ofSeconds(3)).build());
          throw down;
        };

    limitOf(() -> runner.call(live, new Script(down, changes, down)));

    events.assertFinishedOnce(Outcome.TIME_EXHAUSTED, 4, down);
  }

  @Runner.Each
  void switchingOffEndsAWaitingCall(Runner runner) {
    Retry live = Engine.of(switched(false, hourly())).replaceable(new Dependencies());
    var call = inThread(() -> runner.call(live, new Script(down)));
    eventually(() -> registeredOn(shutdown) == 1);

    Engine.of(live).replace(switched(true, hourly()));
    shutdown.settingsChanged();

    assertThat(failureOf(call.result())).isInstanceOf(RetryLimitExceededException.class);
    events.assertFinishedOnce(Outcome.ATTEMPTS_EXHAUSTED, 1, down);
    assertThat(live).hasToString("retry: never()");
  }

  @Test
  void theSwitchBeatsACase() {
    assertThat(attemptsOf(switched(true, attempts(3).on(IOException.class, always()))))
        .isEqualTo(1);
  }
}
