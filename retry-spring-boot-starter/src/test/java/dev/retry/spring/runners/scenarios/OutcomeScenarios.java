package dev.retry.spring.runners.scenarios;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.constant;
import static dev.retry.Strategy.maxAttempts;
import static dev.retry.spring.runners.Patience.failureOf;
import static dev.retry.spring.runners.Patience.resultOf;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.retry.DoNotRetryException;
import dev.retry.FailedAttempt;
import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retries;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.runners.App;
import dev.retry.spring.runners.Failure;
import dev.retry.spring.runners.Kind;
import dev.retry.spring.runners.Work;
import dev.retry.spring.runners.Work.Timing;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.client.HttpClientErrorException;

/** How a call ends by itself. */
public interface OutcomeScenarios extends Scenarios {

  @ParameterizedTest
  @EnumSource
  default void failuresAreRetriedUntilOneSucceeds(Timing timing) throws Exception {
    Events events = app().listen();
    Failure first = new Failure(1);
    Failure second = new Failure(2);

    assertThat(resultOf(app().call(Kind.FALLBACK, new Work(timing, first, second, "ok"))))
        .isEqualTo("ok");

    assertThat(events.failures)
        .extracting(FailedAttempt::attempt, FailedAttempt::failure, FailedAttempt::nextDelay)
        .containsExactly(tuple(1, first, ofSeconds(1)), tuple(2, second, ofSeconds(2)));
    assertThat(events.finishes)
        .extracting(FinishedCall::outcome, FinishedCall::attempts)
        .containsExactly(tuple(Outcome.SUCCESS, 3));
    assertThat(app().clock().waits()).containsExactly(ofSeconds(1), ofSeconds(2));
  }

  @Test
  default void noValueIsASuccess() throws Exception {
    Events events = app().listen();

    assertThat(resultOf(app().call(Kind.PLAIN, new Work(Timing.LATER, new Failure(1), null))))
        .isNull();
    assertThat(events.outcomes()).containsExactly(Outcome.SUCCESS);
  }

  @ParameterizedTest
  @EnumSource
  default void aLimitCarriesEveryFailure(Timing timing) throws Exception {
    Events events = app().listen();
    Failure first = new Failure(1);
    Failure last = new Failure(3);

    Throwable thrown = failureOf(app().call(Kind.PLAIN, new Work(timing, first, first, last)));

    assertThat(thrown).isInstanceOf(RetryLimitExceededException.class).cause().isSameAs(last);
    assertThat(thrown.getSuppressed()).contains(first);
    assertThat(events.failures)
        .extracting(FailedAttempt::willRetry)
        .containsExactly(true, true, false);
    assertThat(events.outcomes()).containsExactly(Outcome.ATTEMPTS_EXHAUSTED);
  }

  @ParameterizedTest
  @EnumSource
  default void aHardStopReachesTheCallerUntouchedAndSkipsTheFallback(Timing timing)
      throws Exception {
    Events events = app().listen();
    var declined = new Failure(2).initCause(new DoNotRetryException("declined"));
    Work work = new Work(timing, new Failure(1), declined);

    assertThat(failureOf(app().call(Kind.FALLBACK, work))).isSameAs(declined);
    assertThat(work.attempts()).isEqualTo(2);
    assertThat(events.outcomes()).containsExactly(Outcome.HARD_STOP);
  }

  @ParameterizedTest
  @EnumSource
  default void theFallbackAnswersAtALimit(Timing timing) throws Exception {
    Events events = app().listen();
    Failure failure = new Failure(1);
    Work work = new Work(timing, failure);

    assertThat(resultOf(app().call(Kind.FALLBACK, work))).isEqualTo("fallback");
    assertThat(work.fallbackSaw.attempts()).isEqualTo(3);
    assertThat(work.fallbackSaw).cause().isSameAs(failure);
    assertThat(events.outcomes()).containsExactly(Outcome.ATTEMPTS_EXHAUSTED);
  }

  @ParameterizedTest
  @EnumSource
  default void aFallbackThatFailsIsNotRetriedAndKeepsTheLimit(Timing timing) throws Exception {
    Events events = app().listen();
    Work work = new Work(timing, new Failure(1));
    work.fallbackStep = new Failure(0);

    Throwable thrown = failureOf(app().call(Kind.FALLBACK, work));

    assertThat(thrown).isSameAs(work.fallbackStep);
    assertThat(thrown.getSuppressed()).contains(work.fallbackSaw);
    assertThat(work.attempts()).isEqualTo(3);
    assertThat(events.outcomes()).containsExactly(Outcome.ATTEMPTS_EXHAUSTED);
  }

  @Test
  default void theTimeLimitEndsTheCallWithoutAWaitInVain() throws Exception {
    Events events = app().listen();
    app().strategy = constant(ofMinutes(25));

    assertThat(resultOf(app().call(Kind.FALLBACK, Work.failing()))).isEqualTo("fallback");
    assertThat(app().clock().waits()).containsExactly(ofMinutes(25), ofMinutes(25));
    assertThat(events.outcomes()).containsExactly(Outcome.TIME_EXHAUSTED);
  }

  @Test
  default void anEmptyBudgetLeavesOnlyFirstAttempts() throws Exception {
    Events events = app().listen();
    app().strategy = always();

    assertThat(resultOf(app().call(Kind.FALLBACK, Work.failing()))).isEqualTo("fallback");
    assertThat(resultOf(app().call(Kind.FALLBACK, Work.failing()))).isEqualTo("fallback");

    assertThat(events.finishes)
        .extracting(FinishedCall::outcome, FinishedCall::attempts)
        .containsExactly(tuple(Outcome.BUDGET_EXHAUSTED, 11), tuple(Outcome.BUDGET_EXHAUSTED, 1));
  }

  @Test
  default void retryAfterIsObeyedUpToItsMaximum() throws Exception {
    Events events = app().listen();
    Work work = new Work(Timing.LATER, tooManyRequests("7"), tooManyRequests("31"));

    assertThat(failureOf(app().call(Kind.PLAIN, work)))
        .isInstanceOf(RetryLimitExceededException.class);
    assertThat(app().clock().waits()).containsExactly(ofSeconds(7));
    assertThat(events.outcomes()).containsExactly(Outcome.TIME_EXHAUSTED);
  }

  @Test
  default void aStrategyThatThrowsEndsTheCallAndKeepsTheFailure() throws Exception {
    Events events = app().listen();
    app().strategy = attempt -> List.<Duration>of().get(attempt);

    assertThat(failureOf(app().call(Kind.FALLBACK, Work.failing())))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("the strategy threw")
        .hasRootCauseInstanceOf(Failure.class);
    assertThat(events.outcomes()).containsExactly(Outcome.HARD_STOP);
  }

  @Test
  default void aListenerThatThrowsChangesNothing() throws Exception {
    app().listener =
        failed -> {
          throw new IllegalStateException("a broken listener");
        };

    assertThat(resultOf(app().call(Kind.PLAIN, new Work(Timing.LATER, new Failure(1), "ok"))))
        .isEqualTo("ok");
  }

  @Test
  default void theBodyKnowsItsAttemptAndTheFallbackIsNone() throws Exception {
    List<Integer> seen = new CopyOnWriteArrayList<>();
    Work work = Work.failing();
    work.probe = () -> seen.add(Retries.currentAttempt());

    resultOf(app().call(Kind.FALLBACK, work));

    assertThat(seen).containsExactly(1, 2, 3, 0);
    assertThat(Retries.currentAttempt()).isZero();
  }

  @Test
  default void twoHundredThousandFailuresDoNotGrowTheStack() throws Exception {
    int failures = 200_000;
    List<Long> depths = new CopyOnWriteArrayList<>();
    Work work = new Work(Timing.READY, new Failure(1));
    work.probe =
        () -> {
          if (work.attempts() == 2 || work.attempts() == failures) {
            depths.add(StackWalker.getInstance().walk(Stream::count));
          }
        };
    // An executor that runs a task where it is handed in is the one that could make it grow.
    try (App app =
        open(beans -> beans.registerBean("retryExecutor", Executor.class, () -> Runnable::run))) {
      app.strategy = maxAttempts(failures, always());

      // Stack traces are much cheaper on a thread that has none of JUnit's frames.
      Future<Throwable> thrown = Work.REMOTE.submit(() -> failureOf(app.call(Kind.PLAIN, work)));

      assertThat(resultOf(thrown)).hasMessageContaining("gave up after 200000 attempts");
    }
    assertThat(depths.get(1)).isLessThanOrEqualTo(depths.get(0));
  }

  private static Exception tooManyRequests(String retryAfter) {
    var headers = new HttpHeaders();
    headers.set("Retry-After", retryAfter);
    return HttpClientErrorException.create(HttpStatus.TOO_MANY_REQUESTS, "", headers, null, null);
  }
}
