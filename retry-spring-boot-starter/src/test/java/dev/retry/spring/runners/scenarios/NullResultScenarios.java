package dev.retry.spring.runners.scenarios;

import static dev.retry.spring.runners.Patience.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.Outcome;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.runners.Failure;
import dev.retry.spring.runners.Kind;
import dev.retry.spring.runners.Work;
import dev.retry.spring.runners.Work.Timing;
import org.junit.jupiter.api.Test;

/** For the return types where null is a mistake and not a value. */
public interface NullResultScenarios extends Scenarios {

  @Test
  default void nullInPlaceOfAResultEndsTheCallAndKeepsTheFailure() throws Exception {
    Events events = app().listen();
    Work work = new Work(Timing.LATER, new Failure(1), Work.NO_RESULT);

    assertThat(failureOf(app().call(Kind.FALLBACK, work)))
        .hasMessageContaining("returned null in place of an asynchronous result")
        .hasRootCauseInstanceOf(Failure.class);
    assertThat(events.outcomes()).containsExactly(Outcome.HARD_STOP);
  }

  @Test
  default void nullFromTheFallbackEndsTheCallAndKeepsTheFailure() throws Exception {
    Work work = Work.failing();
    work.fallbackStep = Work.NO_RESULT;

    assertThat(failureOf(app().call(Kind.FALLBACK, work)))
        .hasMessage("The fallback returned null")
        .hasRootCauseInstanceOf(Failure.class);
  }
}
