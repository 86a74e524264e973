package dev.retry;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.constant;
import static dev.retry.Strategy.linear;
import static dev.retry.Strategy.maxAttempts;
import static dev.retry.Waiting.failureOf;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.internal.Engine;
import dev.retry.internal.call.LambdaInvoker;
import dev.retry.internal.spi.AttemptCounts;
import dev.retry.internal.spi.StepResult;
import dev.retry.internal.spi.StoredCallProgress;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;

/** How a call ends, the same through every runner. */
class OutcomesTest extends Fixture {

  @Runner.Each
  void aFirstSuccessIsReturnedWithoutAWait(Runner runner) {
    assertThat(runner.call(attempts(3), new Script("ok"))).isEqualTo("ok");
    assertThat(clock.waits()).isEmpty();
    assertThat(events.failures).isEmpty();
    events.assertFinishedOnce(Outcome.SUCCESS, 1, null);
  }

  @Runner.Each
  void aFailureIsRetriedAfterTheStrategysWait(Runner runner) {
    assertThat(runner.call(retry(linear(ofSeconds(1))), new Script(down, down, "ok")))
        .isEqualTo("ok");
    assertThat(clock.waits()).containsExactly(ofSeconds(1), ofSeconds(2));
    events.assertFinishedOnce(Outcome.SUCCESS, 3, null);
  }

  @Runner.Each
  void nullIsAValue(Runner runner) {
    assertThat(runner.call(retry(always()), new Script(down, null))).isNull();
    assertThat(clock.waits()).isEmpty();
    events.assertFinishedOnce(Outcome.SUCCESS, 2, null);
  }

  @Runner.Each
  void noWaitFollowsTheLastFailure(Runner runner) {
    Script script = new Script(down);
    var limit = limitOf(() -> runner.call(retry(maxAttempts(2, constant(ofSeconds(2)))), script));

    assertThat(script.calls()).isEqualTo(2);
    assertThat(clock.waits()).containsExactly(ofSeconds(2));
    assertThat(limit.outcome()).isEqualTo(Outcome.ATTEMPTS_EXHAUSTED);
    assertThat(limit.attempts()).isEqualTo(2);
    assertThat(limit.lastResult()).isNull();
    assertThat(limit).hasNoSuppressedExceptions().cause().isSameAs(down);
    events.assertFinishedOnce(Outcome.ATTEMPTS_EXHAUSTED, 2, down);
  }

  @Runner.Each
  void aLimitSaysWhoGaveUpAndWhyAndOnWhat(Runner runner) {
    assertThatThrownBy(() -> runner.call(attempts(3).name("users"), new Script(down)))
        .hasMessage(
            "users gave up after 3 attempts: no attempts left. Last failure: java.io.IOException: down");
  }

  @Runner.Each
  void aLimitKeepsTheFirstEightEarlierFailuresAndChangesNone(Runner runner) {
    var failures = IntStream.range(0, 12).mapToObj(n -> new IOException("" + n)).toList();
    var limit = limitOf(() -> runner.call(attempts(12), new Script(failures.toArray())));

    assertThat(limit.getCause()).isSameAs(failures.get(11));
    assertThat(limit.getSuppressed()).containsExactlyElementsOf(failures.subList(0, 8));
    assertThat(failures)
        .allSatisfy(failure -> assertThat(failure).hasNoCause().hasNoSuppressedExceptions());
  }

  @Runner.Each
  void aFailureThatIsThrownAgainIsKeptOnce(Runner runner) {
    var other = new IOException("other");
    Script script = new Script(down, other, other, down, other, down);

    assertThat(limitOf(() -> runner.call(attempts(6), script)).getSuppressed())
        .containsExactly(other);
  }

  @Runner.Each
  void rethrowLastGivesTheLastFailureItself(Runner runner) {
    assertThatThrownBy(
            () -> runner.call(attempts(2).rethrowLast(), new Script(new IOException(), down)))
        .isSameAs(down)
        .hasNoSuppressedExceptions();
    events.assertFinishedOnce(Outcome.ATTEMPTS_EXHAUSTED, 2, down);
  }

  @Runner.Each
  void aHardStopGivesTheVeryExceptionAndNeverAsksTheStrategy(Runner runner) {
    var stop = new DoNotRetryException("declined");
    List<Integer> asked = new CopyOnWriteArrayList<>();
    Strategy spy =
        attempt -> {
          asked.add(attempt);
          return Strategy.STOP;
        };

    assertThatThrownBy(() -> runner.call(retry(spy), new Script(stop)))
        .isSameAs(stop)
        .hasNoSuppressedExceptions();
    assertThat(asked).isEmpty();
    events.assertFinishedOnce(Outcome.HARD_STOP, 1, stop);
  }

  @Runner.Each
  void anErrorIsAHardStop(Runner runner) {
    var error = new OutOfMemoryError("on purpose");

    assertThatThrownBy(() -> runner.call(attempts(3), new Script(error))).isSameAs(error);
    events.assertFinishedOnce(Outcome.HARD_STOP, 1, error);
  }

  @Runner.Each
  void anOperationThatWasCancelledGivesItsOwnExceptionAndNoInterruptIsMadeUp(Runner runner) {
    for (Exception own :
        List.of(
            new InterruptedException(),
            new IllegalStateException(new InterruptedException()),
            new CancellationException())) {
      events.finishes.clear();
      assertThatThrownBy(() -> runner.call(attempts(3), new Script(own))).isSameAs(own);
      // The caller of callAsync would otherwise never learn that its own thread was interrupted.
      assertThat(Thread.interrupted())
          .isEqualTo(runner == Runner.THROWING_STAGE && own instanceof InterruptedException);
      events.assertFinishedOnce(Outcome.CANCELLED, 1, own);
    }
  }

  @Runner.Each
  void aStrategyThatThrowsKeepsTheOperationsFailure(Runner runner) {
    var bug = new ArithmeticException();
    assertMistake(runner, retry(attempt -> Script.raise(bug)), "the strategy")
        .hasSuppressedException(bug);
  }

  @Runner.Each
  void aStrategyThatReturnsNullKeepsTheOperationsFailure(Runner runner) {
    assertMistake(runner, retry(attempt -> null), "returned null");
  }

  @Runner.Each
  void aPredicateThatThrowsKeepsTheOperationsFailure(Runner runner) {
    var bug = new AssertionError("bug");
    assertMistake(runner, attempts(3).retryIf(failure -> Script.raise(bug)), "a predicate")
        .hasSuppressedException(bug);
  }

  @Runner.Each
  void aPredicateThatRethrowsTheFailureDoesNotRepeatIt(Runner runner) {
    assertMistake(runner, attempts(3).retryIf(Script::raise), "a predicate")
        .hasNoSuppressedExceptions();
  }

  @Runner.Each
  void aRetryAfterFunctionThatThrowsKeepsTheOperationsFailure(Runner runner) {
    assertMistake(
        runner,
        attempts(3).retryAfter(failure -> Script.raise(new NullPointerException())),
        "retryAfter");
  }

  private AbstractThrowableAssert<?, ?> assertMistake(
      Runner runner, Retry.Builder retry, String culprit) {
    Throwable thrown = catchThrowable(() -> runner.call(retry, new Script(down)));
    events.assertFinishedOnce(Outcome.HARD_STOP, 1, down);
    assertThat(thrown).cause().isSameAs(down);
    return assertThat(thrown)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageStartingWith("retry stopped after 1 attempt: ")
        .hasMessageContaining(culprit);
  }

  @Test
  void theAttemptNumberOfAnEndlessCallNeverOverflows() {
    List<Integer> numbers = new ArrayList<>();
    var most =
        new StoredCallProgress("id", new AttemptCounts(Integer.MAX_VALUE, Map.of()), Duration.ZERO);

    StepResult step =
        Engine.of(Retry.of(always()))
            .step(
                LambdaInvoker.RUN_WITH_ATTEMPT,
                (Retry.AttemptAction<Exception>) attempt -> numbers.add(attempt.number()),
                most);

    assertThat(step).isInstanceOf(StepResult.Done.class);
    assertThat(numbers).containsExactly(Integer.MAX_VALUE);
    assertThat(most.tally().plus(null).attempts()).isEqualTo(Integer.MAX_VALUE);
  }

  @Test
  void aFailureThatCannotBePrintedStillReachesDependentStages() {
    var unprintable = new Unprintable();
    var dependent =
        attempts(2).build().callAsync(new Script(unprintable)::stage).thenApply(String::valueOf);

    assertThat(failureOf(dependent).getCause())
        .hasMessageEndingWith("Last failure: " + Unprintable.class.getName());
  }
}
