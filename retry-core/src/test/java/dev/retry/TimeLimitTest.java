package dev.retry;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.constant;
import static dev.retry.Strategy.exponential;
import static dev.retry.Strategy.maxAttempts;
import static dev.retry.Strategy.never;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.internal.Engine;
import dev.retry.internal.spi.Invoker;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code giveUpAfter}, and waits that the server asks for. */
class TimeLimitTest extends Fixture {

  private Retry.Builder askedToWait(Duration asked, Strategy strategy) {
    return retry(strategy).retryAfter(failure -> Optional.of(asked));
  }

  private Callable<Object> taking(Duration time, Object step) {
    return () -> {
      clock.advance(time);
      return new Script(step).call();
    };
  }

  @Runner.Each
  void aCallGivesUpAtOnceRatherThanWaitInVain(Runner runner) {
    clock.advance(ofDays(1));
    var retry =
        retry(exponential(ofSeconds(1), ofSeconds(30), 2, Jitter.NONE)).giveUpAfter(ofSeconds(5));

    assertThat(limitOf(() -> runner.call(retry, new Script(down))))
        .hasMessageContaining("no time left");
    assertThat(clock.waits()).containsExactly(ofSeconds(1), ofSeconds(2));
    assertThat(ofNanos(clock.nanoTime())).isEqualTo(ofDays(1).plusSeconds(3));
    events.assertFinishedOnce(Outcome.TIME_EXHAUSTED, 3, down);
  }

  @Runner.Each
  void theFirstAttemptsTimeCountsAndAnAttemptMayStartAtTheLimit(Runner runner) {
    limitOf(
        () ->
            runner.call(
                attempts(9).giveUpAfter(ofSeconds(5)),
                new Script(taking(ofSeconds(4), down), down)));
    events.assertFinishedOnce(Outcome.TIME_EXHAUSTED, 2, down);
  }

  @Runner.Each
  void aLateSuccessIsKept(Runner runner) {
    assertThat(
            runner.call(
                attempts(9).giveUpAfter(ofSeconds(5)), new Script(down, taking(ofHours(1), "ok"))))
        .isEqualTo("ok");
  }

  @Runner.Each
  void noAttemptStartsAfterAWaitThatOverran(Runner runner) {
    var retry =
        attempts(9).giveUpAfter(ofSeconds(5)).listener(failed -> clock.advance(ofSeconds(5)));

    assertThat(limitOf(() -> runner.call(retry, new Script(down)))).hasCause(down);
    events.assertFinishedOnce(Outcome.TIME_EXHAUSTED, 1, down);
  }

  @Runner.Each
  void theSmallestLimitStillAllowsAFirstAttempt(Runner runner) {
    assertThat(runner.call(hourly().giveUpAfter(ofNanos(1)), new Script("ok"))).isEqualTo("ok");
  }

  @Runner.Each
  void endlessDurationsDoNotOverflow(Runner runner) {
    Duration forever = ChronoUnit.FOREVER.getDuration();
    var retry = askedToWait(forever, always()).maxRetryAfter(forever).giveUpAfter(forever);

    assertThat(limitOf(() -> runner.call(retry, new Script(down))).outcome())
        .isEqualTo(Outcome.TIME_EXHAUSTED);
    assertThat(clock.waits()).containsExactly(forever);
  }

  @Runner.Each
  void theLongerOfTheServersAndTheStrategysWaitIsUsed(Runner runner) {
    for (Duration asked : List.of(ofSeconds(2), ofMillis(50), ofSeconds(-1), ofSeconds(30))) {
      runner.call(askedToWait(asked, constant(ofMillis(100))), new Script(down, "ok"));
    }
    assertThat(clock.waits())
        .containsExactly(ofSeconds(2), ofMillis(100), ofMillis(100), ofSeconds(30));
  }

  @Runner.Each
  void aServerThatAsksForTooLongAWaitEndsTheCallAtOnce(Runner runner) {
    assertThat(limitOf(() -> runner.call(askedToWait(ofSeconds(31), always()), new Script(down))))
        .hasMessageContaining("the server asked for a wait of 31s");
    assertThat(clock.waits()).isEmpty();
    events.assertFinishedOnce(Outcome.TIME_EXHAUSTED, 1, down);
  }

  @Runner.Each
  void theServerOverridesNeitherAStopNorTheTimeLimit(Runner runner) {
    limitOf(() -> runner.call(askedToWait(ofSeconds(2), never()), new Script(down)));
    limitOf(
        () ->
            runner.call(
                askedToWait(ofSeconds(2), always()).giveUpAfter(ofSeconds(1)), new Script(down)));

    assertThat(clock.waits()).isEmpty();
    assertThat(events.finishes)
        .map(FinishedCall::outcome)
        .containsExactly(Outcome.ATTEMPTS_EXHAUSTED, Outcome.TIME_EXHAUSTED);
  }

  @Test
  void theVirtualWaitsOfOtherCallsAreNotThisCallsTime() {
    Queue<Runnable> queue = new ArrayDeque<>();
    Retry retry = attempts(2).giveUpAfter(ofSeconds(10)).executor(queue::add).build();
    var calls =
        Stream.generate(() -> retry.callAsync(new Script(down, "ok")::stage)).limit(20).toList();
    queue.forEach(Runnable::run);

    assertThat(calls).allSatisfy(call -> assertThat(call).isCompletedWithValue("ok"));
    assertThat(clock.waits()).hasSize(20);
  }

  @Runner.Each
  void theVirtualWaitsOfNestedCallsAre(Runner runner) {
    Retry inner = Retry.builder(maxAttempts(4, constant(ofSeconds(2)))).clock(clock).build();
    Retry between = Retry.builder(never()).clock(clock).build();
    Callable<Object> nested = () -> between.call(() -> runner.call(inner, new Script(down)));

    var limit =
        limitOf(() -> runner.call(attempts(9).giveUpAfter(ofSeconds(10)), new Script(nested)));

    assertThat(limit.outcome()).isEqualTo(Outcome.TIME_EXHAUSTED);
    assertThat(limit.attempts()).isEqualTo(2);
  }

  @Test
  void aRejectedValueIsClosedOnceIfTheWaitOverranAndAFallbackAnswers() {
    Resource resource = new Resource();
    Retry retry =
        attempts(9)
            .giveUpAfter(ofSeconds(5))
            .listener(failed -> clock.advance(ofSeconds(9)))
            .build();
    Invoker<Object> blind =
        new Invoker<>() {
          @Override
          public Object attempt(Object value, Attempt attempt) {
            return value;
          }

          @Override
          public Predicate<Object> accepted() {
            return value -> false;
          }

          @Override
          public boolean hasFallback() {
            return true;
          }

          @Override
          public Recovery recovery(
              Object value, RetryLimitExceededException limit, Throwable failure) {
            return new Recovery() {
              @Override
              public Object recover() {
                return "cached";
              }

              @Override
              public boolean getsLimit() {
                return false;
              }
            };
          }
        };

    assertThat(Engine.of(retry).call(blind, resource)).isEqualTo("cached");
    assertThat(resource.closes()).isEqualTo(1);
  }
}
