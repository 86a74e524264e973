package dev.retry;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.maxAttempts;
import static dev.retry.Waiting.failureOf;
import static dev.retry.Waiting.resultOf;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.internal.spi.AfterCommit;
import dev.retry.internal.spi.Guard;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeoutTest extends Fixture {

  private static final Duration TIMEOUT = ofSeconds(2);

  private final World world = new World();

  private Retry.Builder timed(int attempts) {
    return retry(maxAttempts(attempts, always()))
        .clock(world)
        .executor(Runnable::run)
        .attemptTimeout(TIMEOUT);
  }

  /** Lets the timeout pass, and then takes this step. */
  private Callable<Object> late(Object step) {
    return () -> {
      world.pass(TIMEOUT);
      return new Script(step).call();
    };
  }

  private final Callable<Object> sleeps =
      () -> {
        Thread.sleep(60_000);
        return "slept";
      };

  @Runner.Each
  void anAttemptThatHangsIsInterruptedInRealTimeAndRetriedWhateverRetryOnSays(Runner runner) {
    var retry = attempts(2).retryOn(IOException.class).attemptTimeout(ofMillis(20));

    var limit = limitOf(() -> runner.call(retry, new Script(sleeps)));

    assertThat(limit).hasCauseInstanceOf(AttemptTimeoutException.class);
    assertThat(limit.getCause()).hasMessage("retry: attempt 2 timed out after 20ms");
    assertThat(Retry.isCancelled(limit)).isFalse();
    assertThat(Thread.interrupted()).isFalse();
    assertThat(clock.waits()).containsExactly(ofSeconds(1));
  }

  @Test
  void whatTheAttemptThrewIsSuppressedAndAnOuterRetryIsNotCancelled() {
    Retry inner = timed(1).rethrowLast().build();
    Script script = new Script(late(sleeps));

    var limit = limitOf(() -> attempts(2).build().call(() -> inner.call(script)));

    assertThat(script.calls()).isEqualTo(2);
    assertThat(limit.getCause().getSuppressed())
        .singleElement()
        .isInstanceOf(InterruptedException.class);
  }

  @Test
  void aBlockingAttemptThatReturnsAfterAllHasSucceededAndKeepsNoInterrupt() throws Exception {
    assertThat(timed(3).build().call(new Script(late("late")))).isEqualTo("late");

    assertThat(Thread.interrupted()).isFalse();
    events.assertFinishedOnce(Outcome.SUCCESS, 1, null);
  }

  @Test
  void aHopelessOrExcludedFailureStands() {
    Retry retry =
        timed(3)
            .doNotRetryOn(IOException.class)
            .doNotRetryIf(failure -> "no".equals(failure.getMessage()))
            .build();
    for (Throwable thrown :
        List.of(new AssertionError(), new DoNotRetryException("gone"), down, new Exception("no"))) {
      assertThatThrownBy(() -> retry.call(new Script(late(thrown)))).isSameAs(thrown);
    }
    assertThat(events.finishes)
        .hasSize(4)
        .allMatch(call -> call.outcome() == Outcome.HARD_STOP && call.attempts() == 1);
  }

  @Test
  void anExcludedFailureThatOurInterruptCausedCancelsNoRetry() {
    Retry inner = timed(3).doNotRetryOn(IOException.class).build();
    Callable<Object> wraps = () -> Script.raise(new IOException(new InterruptedException()));
    Script script = new Script(late(wraps));

    limitOf(() -> Retry.of(maxAttempts(2, always())).call(() -> inner.call(script)));

    assertThat(events.finishes)
        .map(FinishedCall::outcome)
        .containsExactly(Outcome.HARD_STOP, Outcome.HARD_STOP);
  }

  @Test
  void doNotRetryOnCanNameTheTimeout() {
    Retry retry = timed(3).doNotRetryOn(AttemptTimeoutException.class).build();

    assertThatThrownBy(() -> retry.call(new Script(late(down))))
        .isInstanceOf(AttemptTimeoutException.class);
    assertThat(events.finishes.get(0).outcome()).isEqualTo(Outcome.HARD_STOP);
  }

  @Test
  void anotherInterruptStillCancels() {
    Callable<Object> interrupted =
        () -> {
          Thread.currentThread().interrupt();
          return late(sleeps).call();
        };

    assertThatThrownBy(() -> timed(3).build().call(new Script(interrupted)))
        .isInstanceOf(RetryCancelledException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void anOuterTimeoutThatFiresWithAnInnerOneEndsTheInnerCallAndIsItselfRetried() throws Exception {
    Retry inner = timed(9).build();
    Script script = new Script(late(sleeps), "ok");

    assertThat(timed(2).build().call(() -> inner.call(script))).isEqualTo("ok");

    assertThat(events.finishes)
        .map(FinishedCall::outcome)
        .containsExactly(Outcome.CANCELLED, Outcome.SUCCESS, Outcome.SUCCESS);
    assertThat(Thread.interrupted()).isFalse();
  }

  @Test
  void anAttemptKnowsItsTimeLeftAndThatItHasTimedOut() {
    List<Object> seen = new ArrayList<>();
    timed(1)
        .build()
        .runWithAttempt(
            attempt -> {
              world.pass(ofMillis(500));
              seen.addAll(List.of(attempt.timeLeft().orElseThrow(), attempt.isCancelled()));
              world.pass(TIMEOUT);
              var unused = Thread.interrupted();
              seen.addAll(List.of(attempt.timeLeft().orElseThrow(), attempt.isCancelled()));
            });

    assertThat(seen).containsExactly(ofMillis(1500), false, Duration.ZERO, true);
    assertThat(attempts(1).build().callWithAttempt(Attempt::timeLeft)).isEmpty();
  }

  @Test
  void anAttemptThatIgnoresTheInterruptGetsOneWarningAlsoThroughCopies() {
    Retry retry = timed(1).name("slow").build();
    for (int call = 0; call < 2; call++) {
      retry.cancelledBy(Cancellation.create()).run(() -> world.pass(TIMEOUT.plusMillis(100)));
    }

    assertThat(logged)
        .singleElement()
        .extracting(LogRecord::getMessage)
        .asString()
        .startsWith("slow ignores the interrupt")
        .contains("client's own timeout");
  }

  @Test
  void oneThatHasNoticedTheInterruptGetsASecondToCleanUp() {
    Retry retry = timed(1).build();
    for (Duration cleanUp : List.of(ofSeconds(1), ofSeconds(2))) {
      assertThat(logged).isEmpty();
      retry.run(
          () -> {
            world.pass(TIMEOUT);
            var unused = Thread.interrupted();
            world.pass(cleanUp);
          });
      world.pass(ofMinutes(1));
    }
    assertThat(logged).hasSize(1);
  }

  @Test
  void aFutureIsCancelledAndItsCancellationDoesNotSettleTheNextAttempt() {
    var first = new CompletableFuture<Object>();
    var second = new CompletableFuture<Object>();
    var result =
        timed(2).build().callAsyncWithAttempt(attempt -> attempt.number() == 1 ? first : second);
    world.pass(TIMEOUT);

    assertThat(first).isCancelled();
    assertThat(result).isNotDone();
    second.complete("ok");
    assertThat(result).isCompletedWithValue("ok");
    assertThat(events.failures)
        .singleElement()
        .extracting(FailedAttempt::failure)
        .isInstanceOf(AttemptTimeoutException.class);
    assertThat(world.pending()).isZero();
  }

  @Test
  void aLateResultIsDroppedAndClosed() {
    var stubborn = new CompletableFuture<Object>();
    var result = timed(1).build().callAsync(stubborn::minimalCompletionStage);
    world.pass(TIMEOUT);
    Resource late = new Resource();
    stubborn.complete(late);

    assertThat(failureOf(result)).hasCauseInstanceOf(AttemptTimeoutException.class);
    assertThat(late.closes()).isEqualTo(1);
  }

  @Runner.Each
  void anAttemptThatEndsInTimeLeavesNoTimer(Runner runner) {
    assertThat(runner.call(timed(2), new Script(down, "ok"))).isEqualTo("ok");
    assertThat(world.pending()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theDecisionWaitsForWhatTheAttemptLeftOpenForAtMostAnotherTimeout(boolean ends) {
    var transaction = new CompletableFuture<Object>();
    Guard guard =
        channel ->
            new Guard.Watch() {
              @Override
              public void enter() {}

              @Override
              public void exit() {}

              @Override
              public CompletableFuture<?> unfinished() {
                return transaction;
              }

              @Override
              public boolean forbids(Throwable failure, AfterCommit afterCommit) {
                return !transaction.isDone();
              }
            };
    Retry retry = with(timed(2), policy -> policy.guard = guard);
    var result =
        retry.callAsyncWithAttempt(
            attempt -> attempt.number() == 1 ? new CompletableFuture<>() : completedFuture("ok"));
    world.pass(TIMEOUT);
    assertThat(events.failures).isEmpty();

    if (ends) {
      transaction.complete("rolled back");
      assertThat(resultOf(result)).isEqualTo("ok");
    } else {
      world.pass(TIMEOUT);
      assertThat(failureOf(result)).isInstanceOf(AttemptTimeoutException.class);
      events.assertFinishedOnce(Outcome.HARD_STOP, 1, failureOf(result));
    }
  }

  @Test
  void aTimeoutMustBePositive() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> attempts(1).attemptTimeout(Duration.ZERO))
        .withMessage("attemptTimeout must be positive, but is PT0S");
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "LATE_STAGE")
  void theSentinelBeatsTheTimeoutAlsoInAStageThatIsReturnedLate(Runner runner) {
    var sentinel = new DoNotRetryException("gone");

    assertThatThrownBy(() -> runner.call(timed(3), new Script(late(sentinel)))).isSameAs(sentinel);
  }
}
