package dev.retry.spring.runners.scenarios;

import static dev.retry.Strategy.constant;
import static dev.retry.spring.runners.Patience.eventually;
import static dev.retry.spring.runners.Patience.failureOf;
import static dev.retry.spring.runners.Patience.resultOf;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.Outcome;
import dev.retry.RetryCancelledException;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.runners.App;
import dev.retry.spring.runners.Kind;
import dev.retry.spring.runners.Work;
import dev.retry.spring.runners.Work.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Under {@code max-concurrent}, an attempt needs one of a fixed number of places. */
public interface PlaceScenarios extends Scenarios {

  /**
   * Sets the limit to one, and takes that place with a call that runs until the result completes.
   */
  private static CompletableFuture<String> takeTheOnlyPlace(App app) throws Exception {
    var running = new CompletableFuture<String>();
    app.set("max-concurrent", "1");
    Future<?> unused = app.call(Kind.KEYED, new Work(Timing.READY, running).withKey("host"));
    eventually(() -> running.getNumberOfDependents() > 0);
    return running;
  }

  @Test
  default void callsGetAPlaceInTheOrderInWhichTheyCameAndOtherKeysDoNotQueue() throws Exception {
    CompletableFuture<String> first = takeTheOnlyPlace(app());
    List<Integer> started = new CopyOnWriteArrayList<>();
    List<Future<?>> results = new ArrayList<>();
    for (int number : List.of(1, 2, 3, 4)) {
      Work work = new Work(Timing.LATER, "ok").withKey("host");
      work.probe = () -> started.add(number);
      results.add(app().queue(Kind.KEYED, work));
    }

    assertThat(resultOf(app().call(Kind.KEYED, Work.succeeding().withKey("other"))))
        .isEqualTo("ok");
    assertThat(started).isEmpty();
    first.complete("done");
    for (Future<?> result : results) {
      resultOf(result);
    }
    assertThat(started).containsExactly(1, 2, 3, 4);
  }

  @Test
  default void aCallThatGetsNoPlaceInTimeIsAnsweredByItsFallback() throws Exception {
    CompletableFuture<String> first = takeTheOnlyPlace(app().set("max-queue-time", "20ms"));
    Work late = Work.succeeding().withKey("host");

    assertThat(resultOf(app().call(Kind.FALLBACK, late))).isEqualTo("fallback");
    first.complete("done");

    assertThat(late.fallbackSaw.outcome()).isEqualTo(Outcome.TIME_EXHAUSTED);
    assertThat(late.fallbackSaw.attempts()).isZero();
    assertThat(late.fallbackSaw).hasMessageContaining("place");
  }

  @Test
  default void aCallThatIsCancelledInTheQueueMakesNoAttemptAndLosesNoPlace() throws Exception {
    CompletableFuture<String> first = takeTheOnlyPlace(app());
    Events events = app().listen();
    Work cancelled = Work.succeeding().withKey("host");
    Future<?> leaving = app().queue(Kind.FALLBACK, cancelled);
    Future<?> next = app().queue(Kind.KEYED, Work.succeeding().withKey("host"));

    leaving.cancel(true);
    eventually(() -> events.outcomes().contains(Outcome.CANCELLED));
    first.complete("done");

    assertThat(resultOf(next)).isEqualTo("ok");
    assertThat(cancelled.attempts()).isZero();
    assertThat(cancelled.fallbackSaw).isNull();
  }

  @Test
  default void cancellingARunningAttemptFreesItsPlace() throws Exception {
    app().set("max-concurrent", "1");
    var running = new CompletableFuture<>();
    Future<?> first = app().call(Kind.KEYED, new Work(Timing.READY, running).withKey("host"));
    eventually(() -> running.getNumberOfDependents() > 0);
    Future<?> next = app().queue(Kind.KEYED, Work.succeeding().withKey("host"));

    first.cancel(true);

    assertThat(resultOf(next)).isEqualTo("ok");
  }

  @Test
  default void aCallThatWaitsForItsNextAttemptHoldsNoPlace() throws Exception {
    try (App app = open(beans -> {}).set("max-concurrent", "1")) {
      Events events = app.listen();
      app.strategy = constant(ofDays(1));
      Future<?> waiting = app.call(Kind.KEYED, Work.failing().withKey("host"));
      eventually(() -> !events.failures.isEmpty());

      assertThat(resultOf(app.call(Kind.KEYED, Work.succeeding().withKey("host")))).isEqualTo("ok");
      waiting.cancel(true);
    }
  }

  @Test
  default void closingTheContextEndsTheWaitForAPlace() throws Exception {
    App app = open(beans -> {});
    CompletableFuture<String> first = takeTheOnlyPlace(app);
    Work queued = Work.succeeding().withKey("host");
    Future<?> result = app.queue(Kind.FALLBACK, queued);

    app.close();

    assertThat(failureOf(result)).isInstanceOf(RetryCancelledException.class);
    assertThat(queued.attempts()).isZero();
    first.complete("done");
  }
}
