package dev.retry;

import static dev.retry.Strategy.linear;
import static dev.retry.Strategy.maxAttempts;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.internal.Engine;
import dev.retry.internal.call.LambdaInvoker;
import dev.retry.internal.spi.AttemptCounts;
import dev.retry.internal.spi.Invoker;
import dev.retry.internal.spi.StepResult;
import dev.retry.internal.spi.StoredCallProgress;
import dev.retry.internal.time.Shutdown;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** One step of a call that is kept elsewhere. */
class StoredCallTest extends Fixture {

  private static StoredCallProgress after(int attempts) {
    return new StoredCallProgress("id", new AttemptCounts(attempts, Map.of()), Duration.ZERO);
  }

  private static StepResult step(Retry retry, StoredCallProgress progress, Object result) {
    return Engine.of(retry)
        .step(Runner.invoker(Script::call, null, null), new Script(result), progress);
  }

  private StepResult again(int attempts, Throwable failure) {
    return new StepResult.Again(after(attempts).tally(), ofSeconds(1), failure);
  }

  /** The failure is the fallback's if that threw, and else the attempt's. */
  private static Consumer<StepResult> dead(
      AttemptCounts counts, Outcome outcome, Throwable failure) {
    return step -> {
      var dead = (StepResult.Dead) step;
      assertThat(dead.tally()).isEqualTo(counts);
      assertThat(dead.outcome()).isEqualTo(outcome);
      assertThat(dead.fallbackFailure() == null ? dead.failure() : dead.fallbackFailure())
          .isSameAs(failure);
    };
  }

  @Test
  void aStepMakesOneAttemptAndSaysWhatFollows() {
    Retry retry = attempts(3).build();
    var hopeless = new DoNotRetryException("no");

    assertThat(step(retry, after(0), "ok")).isInstanceOf(StepResult.Done.class);
    assertThat(step(retry, after(1), down)).isEqualTo(again(2, down));
    assertThat(step(retry, after(2), down))
        .satisfies(dead(after(3).tally(), Outcome.ATTEMPTS_EXHAUSTED, down));
    assertThat(step(retry, after(0), hopeless))
        .satisfies(dead(after(1).tally(), Outcome.HARD_STOP, hopeless));
    assertThat(clock.waits()).isEmpty();
  }

  @Test
  void itHasTheStoredIdAndCounts() {
    Retry retry = attempts(2).on(IOException.class, maxAttempts(9, linear(ofSeconds(1)))).build();
    var stored = new StoredCallProgress("id", new AttemptCounts(4, Map.of("#1", 3)), Duration.ZERO);

    StepResult step =
        Engine.of(retry)
            .step(
                LambdaInvoker.RUN_WITH_ATTEMPT,
                (Retry.AttemptAction<Exception>)
                    attempt -> Script.raise(new IOException(attempt.callId() + attempt.number())),
                stored);

    assertThat(step)
        .isInstanceOfSatisfying(
            StepResult.Again.class,
            again -> {
              assertThat(again.failure()).hasMessage("id5");
              assertThat(again.delay()).isEqualTo(ofSeconds(4));
              assertThat(again.tally()).isEqualTo(new AttemptCounts(5, Map.of("#1", 4)));
            });
  }

  @Test
  void aRetryThatIsDueTooLateIsNotMade() {
    var late = new StoredCallProgress("id", after(1).tally(), ofSeconds(6));

    assertThat(step(attempts(3).giveUpAfter(ofSeconds(5)).build(), late, "ok"))
        .satisfies(dead(late.tally(), Outcome.TIME_EXHAUSTED, null));
  }

  @Test
  void anEmptyBudgetOrNoTurnPutsARetryOffAndNeverAFirstAttempt() {
    Retry retry = attempts(9).budget(RetryBudget.of(0.1, 1)).build();
    List<StepResult> meanwhile = new ArrayList<>();
    Callable<Object> overlaps =
        () -> {
          meanwhile.add(step(retry, after(1), "ok"));
          throw down;
        };

    assertThat(step(retry, after(1), overlaps)).isEqualTo(again(2, down));
    assertThat(meanwhile).singleElement().isInstanceOf(StepResult.Held.class);
    assertThat(step(retry, after(2), "ok")).isInstanceOf(StepResult.Held.class);
    assertThat(step(retry, after(0), down)).isEqualTo(again(1, down));
  }

  @Test
  void anOpenCircuitPutsItOffAfterCountingTheFailureThatOpenedIt() {
    Retry retry = attempts(9).circuitBreaker(CircuitBreaker.of(1, 1, ofSeconds(10))).build();

    assertThat(step(retry, after(0), down)).isEqualTo(again(1, down));
    assertThat(step(retry, after(0), "ok")).isInstanceOf(StepResult.Held.class);
    assertThat(events.finishes).isEmpty();
  }

  @Test
  void whenSwitchedOffAFirstAttemptRunsAndARetryWaits() {
    Retry off = with(attempts(3), policy -> policy.off = true);

    assertThat(step(off, after(0), down)).isEqualTo(again(1, down));
    assertThat(step(off, after(1), "ok")).isInstanceOf(StepResult.Held.class);
  }

  @Test
  void aLostOrCancelledAttemptCountsWhateverTheFiltersSay() {
    Retry retry = attempts(2).retryOn(ArithmeticException.class).build();
    var interrupt = new InterruptedException();
    Invoker<Script> invoker = Runner.invoker(Script::call, null, null);

    assertThat(step(retry, after(0), interrupt)).isEqualTo(again(1, interrupt));
    assertThat(Engine.of(retry).lost(invoker, new Script("ok"), after(0), down))
        .isEqualTo(again(1, down));
    assertThat(Engine.of(retry).lost(invoker, new Script("ok"), after(1), down))
        .satisfies(dead(after(2).tally(), Outcome.ATTEMPTS_EXHAUSTED, down));
  }

  @Test
  void shutdownPutsItOffAndCountsNoAttemptThatItInterrupted() {
    Shutdown shutdown = new Shutdown();
    Retry retry = stoppedBy(shutdown, attempts(1));
    Callable<Object> interrupted =
        () -> {
          shutdown.begin(Duration.ZERO);
          Thread.currentThread().interrupt();
          throw down;
        };

    assertThat(step(retry, after(0), interrupted)).isInstanceOf(StepResult.Held.class);
    assertThat(Thread.interrupted()).isFalse();
    assertThat(step(retry, after(0), "ok")).isInstanceOf(StepResult.Held.class);
    assertThat(events.failures).isEmpty();
  }

  @Test
  void aFallbackThatReturnsEndsItAndOneThatThrowsLeavesItDead() {
    Engine engine = Engine.of(attempts(1).build());
    var noCache = new TimeoutException();

    assertThat(
            engine.step(
                Runner.invoker(Script::call, null, limit -> "parked"), new Script(down), after(0)))
        .isInstanceOf(StepResult.Done.class);
    assertThat(
            engine.step(
                Runner.invoker(Script::call, null, limit -> Script.raise(noCache)),
                new Script(down),
                after(0)))
        .satisfies(dead(after(1).tally(), Outcome.ATTEMPTS_EXHAUSTED, noCache));
  }
}
