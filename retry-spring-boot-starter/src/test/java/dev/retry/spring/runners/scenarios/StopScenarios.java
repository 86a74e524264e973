package dev.retry.spring.runners.scenarios;

import static dev.retry.Strategy.constant;
import static dev.retry.spring.runners.Patience.eventually;
import static dev.retry.spring.runners.Patience.failureOf;
import static dev.retry.spring.runners.Patience.resultOf;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.Outcome;
import dev.retry.RetryCancelledException;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.runners.App;
import dev.retry.spring.runners.Failure;
import dev.retry.spring.runners.Kind;
import dev.retry.spring.runners.Work;
import dev.retry.spring.runners.Work.Timing;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** How a call is ended from outside. */
public interface StopScenarios extends Scenarios {

  @Test
  default void cancellingDuringAnAttemptCancelsThatAttempt() throws Exception {
    Events events = app().listen();
    var running = new CompletableFuture<>();
    Work work = new Work(Timing.LATER, new Failure(1), running);
    Future<?> result = app().call(Kind.FALLBACK, work);
    eventually(() -> running.getNumberOfDependents() > 0);

    result.cancel(true);

    eventually(() -> running.isCancelled() && !events.finishes.isEmpty());
    assertThat(events.outcomes()).containsExactly(Outcome.CANCELLED);
    assertThat(work.attempts()).isEqualTo(2);
    assertThat(work.fallbackSaw).isNull();
  }

  @Test
  default void anAttemptThatIsCancelledIsNotRetried() throws Exception {
    Events events = app().listen();
    Work work = new Work(Timing.LATER, new CancellationException("its own time-out"));

    Future<?> result = app().call(Kind.FALLBACK, work);

    assertThatThrownBy(() -> resultOf(result)).hasStackTraceContaining("its own time-out");
    assertThat(events.outcomes()).containsExactly(Outcome.CANCELLED);
    assertThat(work.attempts()).isEqualTo(1);
  }

  @Test
  default void cancellingDuringAWaitEndsIt() throws Exception {
    try (App app = open(beans -> {})) {
      Events events = app.listen();
      Work work = Work.failing();
      Future<?> result = waiting(app, events, work);

      result.cancel(true);

      eventually(() -> !events.finishes.isEmpty());
      assertEndedAfterOneAttempt(events, work);
    }
  }

  @Test
  default void closingTheContextEndsAnUnlimitedRetryWithoutAFallback() throws Exception {
    App app = open(beans -> {});
    Events events = app.listen();
    Work work = Work.failing();
    Future<?> result = waiting(app, events, work);

    app.close();

    assertThat(failureOf(result))
        .isInstanceOf(RetryCancelledException.class)
        .hasMessageContaining("shutting down")
        .hasRootCauseInstanceOf(Failure.class);
    assertEndedAfterOneAttempt(events, work);
  }

  private static Future<?> waiting(App app, Events events, Work work) throws Exception {
    app.strategy = constant(ofDays(1));
    Future<?> result = app.call(Kind.FALLBACK, work);
    eventually(() -> !events.failures.isEmpty());
    return result;
  }

  private static void assertEndedAfterOneAttempt(Events events, Work work) {
    assertThat(events.outcomes()).containsExactly(Outcome.CANCELLED);
    assertThat(work.attempts()).isEqualTo(1);
    assertThat(work.fallbackSaw).isNull();
  }
}
