package dev.retry;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.internal.spi.StepResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;

/** How a stored call ends, and what its dead letter and its listeners are told. */
class StoredCallEndsTest extends Fixture {

  private final Retry retry = attempts(3).build();

  private static StepResult.Dead dead(StepResult step, Outcome outcome, String reason) {
    assertThat(step).isInstanceOf(StepResult.Dead.class);
    var dead = (StepResult.Dead) step;
    assertThat(dead.outcome()).isEqualTo(outcome);
    assertThat(dead.reason()).isEqualTo(reason);
    return dead;
  }

  @Test
  void aSuccessIsReportedOnlyWhenItHasBeenWrittenDown() {
    StepResult step = Stored.failedOnce().step(retry, "ok");
    assertThat(events.finishes).isEmpty();

    step.report();
    events.assertFinishedOnce(Outcome.SUCCESS, 2, null);
    assertThat(events.finishes.get(0).callId()).isEqualTo("id");
  }

  @Test
  void aDeadLetterIsReportedOnlyWhenItHasBeenWrittenDown() {
    StepResult step = Stored.fresh().step(attempts(1).build(), down);
    assertThat(events.finishes).isEmpty();

    step.report();
    events.assertFinishedOnce(Outcome.ATTEMPTS_EXHAUSTED, 1, down);
    assertThat(dead(step, Outcome.ATTEMPTS_EXHAUSTED, "no attempts left").committed()).isFalse();
  }

  @Test
  void noRetryIsPlannedForAfterTheDeadline() {
    assertThat(Stored.fresh().deadlineIn(ofHours(1)).step(retry, down))
        .isInstanceOf(StepResult.Again.class);

    StepResult step = Stored.fresh().deadlineIn(ofMillis(999)).step(retry, down);
    assertThat(
            dead(step, Outcome.TIME_EXHAUSTED, "its next attempt would start after its deadline")
                .failure())
        .isSameAs(down);
  }

  @Test
  void aCallWithNoLimitAtAllEndsAtItsLastAttempt() {
    StepResult step = Stored.failedOnce().onItsLastAttempt().step(retry, down);

    String reason = "it has no deadline and no other limit, so it got one more attempt";
    assertThat(dead(step, Outcome.ATTEMPTS_EXHAUSTED, reason).tally().attempts()).isEqualTo(2);
  }

  @Test
  void anExpiredCallEndsWithoutAnAttempt() {
    StepResult step = Stored.failedOnce().lastFailure(down).expire(retry);
    step.report();

    assertThat(dead(step, Outcome.TIME_EXHAUSTED, "its deadline has passed").failure()).isNull();
    events.assertFinishedOnce(Outcome.TIME_EXHAUSTED, 1, down);
  }

  @Test
  void theFallbackOfAnExpiredCallGetsTheLastFailure() {
    List<Throwable> causes = new ArrayList<>();
    StepResult step =
        Stored.failedOnce()
            .lastFailure(down)
            .fallback(limit -> causes.add(limit.getCause()))
            .expire(retry);

    assertThat(((StepResult.Done) step).outcome()).isEqualTo(Outcome.TIME_EXHAUSTED);
    assertThat(causes).containsExactly(down);
  }

  @Test
  void aFirstAttemptIsMadeHoweverLongTheCallHasBeenStored() {
    Retry brief = attempts(3).giveUpAfter(ofSeconds(5)).build();

    assertThat(Stored.fresh().elapsed(ofHours(1)).step(brief, "ok"))
        .isInstanceOf(StepResult.Done.class);
    assertThat(Stored.failedOnce().elapsed(ofSeconds(4)).step(brief, "ok"))
        .isInstanceOf(StepResult.Done.class);
  }

  @Test
  void onlyACommitMarksADeadLetterAsOneThatARedriveCouldWriteTwice() {
    var guard = new RecordingGuard();
    guard.committed = true;
    Retry guarded = guard.watching(attempts(3));
    Retry broken = retry(attempt -> Script.raise(new TimeoutException())).build();

    StepResult committed = Stored.fresh().step(guarded, down);
    StepResult hopeless = Stored.fresh().step(guarded, new DoNotRetryException("no"));
    StepResult mistaken = Stored.fresh().step(broken, down);

    assertThat(dead(committed, Outcome.HARD_STOP, "its transaction committed").committed())
        .isTrue();
    assertThat(dead(hopeless, Outcome.HARD_STOP, "its failure is not one to retry").committed())
        .isFalse();
    assertThat(dead(mistaken, Outcome.HARD_STOP, "the strategy threw or returned null").committed())
        .isFalse();
  }

  private Retry obeyingAtMostTwoHours(Duration asked) {
    return with(
        attempts(9).retryAfter(failure -> Optional.ofNullable(asked)).maxRetryAfter(ofHours(2)),
        policy -> policy.shortensRetryAfter = true);
  }

  private Duration waitAfterAFailure(Retry under) {
    return ((StepResult.Again) Stored.fresh().step(under, down)).delay();
  }

  @Test
  void aRequestedWaitThatIsTooLongIsShortenedWithOneWarning() {
    Retry shortening = obeyingAtMostTwoHours(ofHours(3));

    assertThat(waitAfterAFailure(shortening)).isEqualTo(ofHours(2));
    assertThat(waitAfterAFailure(shortening)).isEqualTo(ofHours(2));
    assertThat(logged)
        .map(LogRecord::getMessage)
        .singleElement()
        .asString()
        .startsWith("A server asked a stored call of retry to wait 10800s (Retry-After).")
        .contains("The call waits 2h");
  }

  @Test
  void aRequestedWaitWithinTheLimitIsObeyedWithoutAWarning() {
    assertThat(waitAfterAFailure(obeyingAtMostTwoHours(ofHours(2)))).isEqualTo(ofHours(2));
    assertThat(waitAfterAFailure(obeyingAtMostTwoHours(null))).isEqualTo(ofSeconds(1));
    assertThat(logged).isEmpty();
  }
}
