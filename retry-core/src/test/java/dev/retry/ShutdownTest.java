package dev.retry;

import static dev.retry.Strategy.always;
import static dev.retry.Waiting.eventually;
import static dev.retry.Waiting.failureOf;
import static dev.retry.Waiting.inThread;
import static dev.retry.Waiting.resultOf;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.internal.time.Shutdown;
import dev.retry.internal.time.Waiter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ShutdownTest extends Fixture {

  private final Shutdown shutdown = new Shutdown();

  @Runner.Each
  void aWaitThatWouldOutlastTheGraceEndsAtOnce(Runner runner) {
    assertEndsAWaitOfAnHour(runner, () -> shutdown.begin(ofMinutes(1)));
  }

  @Runner.Each
  void aWaitWithinTheGraceLastsUntilTheEnd(Runner runner) {
    assertEndsAWaitOfAnHour(
        runner,
        () -> {
          shutdown.begin(ofDays(1));
          assertThat(events.finishes).isEmpty();
          shutdown.end();
        });
  }

  @Runner.Each
  void theEndNeedsNoBeginning(Runner runner) {
    assertEndsAWaitOfAnHour(runner, shutdown::end);
  }

  private void assertEndsAWaitOfAnHour(Runner runner, Runnable signal) {
    Retry retry = stoppedBy(shutdown, hourly());
    var call =
        inThread(() -> runner.call(retry, new Script(down), null, limit -> "fallback")).parked();
    eventually(() -> registeredOn(shutdown) == 1);
    signal.run();

    assertCancelled(failureOf(call.result()), down);
    assertThat(failureOf(call.result())).hasMessageEndingWith("the application is shutting down");
    events.assertFinishedOnce(Outcome.CANCELLED, 1, down);
    assertThat(registeredOn(shutdown)).isZero();
  }

  @Runner.Each
  void retriesWithinTheGraceGoOn(Runner runner) {
    shutdown.begin(ofHours(1));
    assertThat(runner.call(stoppedBy(shutdown, attempts(3)), new Script(down, down, "ok")))
        .isEqualTo("ok");
  }

  @Runner.Each
  void aShutdownAllowsAFirstAttemptAndNoOther(Runner runner) {
    shutdown.end();
    assertCancelled(
        catchThrowable(
            () -> runner.call(stoppedBy(shutdown, retry(always())), new Script(down, "ok"))),
        down);
  }

  @Test
  void aSecondBeginningDoesNotExtendTheGrace() {
    shutdown.begin(ofSeconds(1));
    shutdown.begin(ofDays(1));

    assertThat(shutdown.cancels(System.nanoTime() + ofHours(1).toNanos())).isTrue();
  }

  @Test
  void anotherCancellationIsNotBlamedOnAShutdown() {
    Retry retry = stoppedBy(shutdown, attempts(3)).cancelledBy(Cancellation.after(Duration.ZERO));
    assertThatThrownBy(() -> retry.call(() -> "ok"))
        .hasMessage("retry was cancelled after 0 attempts");
  }

  @Test
  void itCountsTheCallsThatItHasEndedAndNoOthers() {
    Retry retry = stoppedBy(shutdown, hourly());
    var left = retry.callAsync(Script.failing()::stage);
    var ended = retry.callAsync(Script.failing()::stage);
    left.cancel(true);
    assertThat(shutdown.ended()).isZero();

    shutdown.end();

    assertThat(shutdown.ended()).isEqualTo(1);
    assertThat(ended).isCompletedExceptionally();
  }

  @Test
  void theCountWaitsForCallsThatHaveBeenWokenButHaveNotYetEnded() {
    Waiter slow = () -> {};
    shutdown.add(slow);
    shutdown.end();
    var counting = inThread(shutdown::ended).parked();

    shutdown.countEnded();
    shutdown.remove(slow);

    assertThat(resultOf(counting.result())).isEqualTo(1);
  }

  @Test
  void whoeverStillWaitsIsWokenWhenTheGraceIsOver() {
    var cancelled = new CompletableFuture<Boolean>();
    shutdown.add(
        () -> {
          if (shutdown.cancels(System.nanoTime())) {
            cancelled.complete(true);
          }
        });

    shutdown.begin(ofMillis(20));

    assertThat(resultOf(cancelled)).isTrue();
  }

  @Test
  void whoeverBeginsToWaitDuringTheGraceIsWokenWhenItIsOver() {
    var cancelled = new CompletableFuture<Boolean>();
    shutdown.begin(ofMillis(20));

    shutdown.add(() -> cancelled.complete(shutdown.cancels(System.nanoTime())));

    assertThat(resultOf(cancelled)).isTrue();
  }

  @Test
  void aChangeOfTheSettingsWakesTheWaitersOnWorkers() {
    var wokenOn = new CompletableFuture<String>();
    shutdown.add(() -> wokenOn.complete(Thread.currentThread().getName()));

    shutdown.settingsChanged();

    assertThat(resultOf(wokenOn)).startsWith("retry-worker-");
  }
}
