package dev.retry;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.internal.limit.Hold;
import dev.retry.internal.spi.StepResult;
import dev.retry.internal.time.Shutdown;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

/** An attempt of a stored call that is cut short, and who has cut it. */
class StoredCallInterruptsTest extends Fixture {

  private final RecordingGuard guard = new RecordingGuard();
  private final Shutdown shutdown = new Shutdown();

  private Retry guarded(Retry.Builder builder) {
    return stoppedBy(shutdown, guard.watching(builder).toBuilder());
  }

  /** An attempt during which the shutdown begins and interrupts it. */
  private Callable<Object> interruptedByShutdown(Object result) {
    return () -> {
      shutdown.begin(Duration.ZERO);
      Thread.currentThread().interrupt();
      return new Script(result).call();
    };
  }

  private static void assertDeadAfterACommit(StepResult step) {
    assertThat(step)
        .isInstanceOfSatisfying(
            StepResult.Dead.class, dead -> assertThat(dead.committed()).isTrue());
  }

  @Test
  void aShutdownHoldsTheCallAndTellsTheGuardThatItWillRunAgain() {
    StepResult step = Stored.fresh().step(guarded(attempts(3)), interruptedByShutdown(down));

    assertThat(step).isEqualTo(new StepResult.Held(Hold.of(Hold.Reason.SHUTDOWN)));
    assertThat(guard.heard).endsWith("retrying");
  }

  @Test
  void aShutdownDoesNotRepeatWhatWasCommitted() {
    guard.committed = true;

    assertDeadAfterACommit(Stored.fresh().step(guarded(attempts(3)), interruptedByShutdown(down)));
  }

  @Test
  void anAttemptThatReturnsAlthoughItWasInterruptedHasSucceeded() {
    assertThat(Stored.fresh().step(guarded(attempts(3)), interruptedByShutdown("ok")))
        .isInstanceOf(StepResult.Done.class);
  }

  @Test
  void aHopelessFailureStandsAlthoughTheAttemptWasInterrupted() {
    var hopeless = new DoNotRetryException("no");

    assertThat(Stored.fresh().step(guarded(attempts(3)), interruptedByShutdown(hopeless)))
        .isInstanceOf(StepResult.Dead.class);
  }

  @Test
  void aProbeThatAShutdownInterruptsLeavesRoomForAnother() {
    var breaker = CircuitBreaker.of(1, 1, ofSeconds(10));
    Retry.Builder probing = attempts(3).circuitBreaker(breaker);
    Stored.fresh().step(probing.build(), down);
    clock.advance(ofSeconds(10));

    Stored.failedOnce().step(guarded(probing), interruptedByShutdown(down));

    assertThat(Stored.failedOnce().step(probing.build(), "ok")).isInstanceOf(StepResult.Done.class);
    assertThat(breaker.isOpen()).isFalse();
  }

  @Test
  void ourOwnInterruptCountsAsAnAttemptWhateverTheFiltersSay() {
    Retry narrow = guarded(attempts(3).retryOn(ArithmeticException.class));

    assertThat(Stored.fresh().interruptedByUs().step(narrow, down))
        .isInstanceOf(StepResult.Again.class);
    assertThat(Stored.fresh().step(narrow, down)).isInstanceOf(StepResult.Dead.class);
  }

  @Test
  void ourOwnInterruptDoesNotRepeatWhatWasCommitted() {
    guard.committed = true;

    assertDeadAfterACommit(Stored.fresh().interruptedByUs().step(guarded(attempts(3)), down));
  }

  @Test
  void somebodyElsesCancellationIsRetriedWhateverWasCommitted() {
    guard.committed = true;

    assertThat(Stored.fresh().step(guarded(attempts(3)), new InterruptedException()))
        .isInstanceOf(StepResult.Again.class);
  }

  @Test
  void anAttemptThatWasCutShortSaysNothingToTheCircuit() {
    var breaker = CircuitBreaker.of(1, 1, ofSeconds(10));
    Retry retry = attempts(3).circuitBreaker(breaker).build();

    Stored.fresh().interruptedByUs().step(retry, down);

    assertThat(breaker.isOpen()).isFalse();
  }
}
