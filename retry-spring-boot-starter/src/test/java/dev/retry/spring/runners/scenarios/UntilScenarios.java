package dev.retry.spring.runners.scenarios;

import static dev.retry.spring.runners.Patience.failureOf;
import static dev.retry.spring.runners.Patience.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.FailedAttempt;
import dev.retry.Outcome;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.runners.Kind;
import dev.retry.spring.runners.Work;
import dev.retry.spring.runners.Work.Timing;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** For the return types that have one result. */
public interface UntilScenarios extends Scenarios {

  @ParameterizedTest
  @EnumSource
  default void rejectedValuesAreRetriedEvenIfAbsent(Timing timing) throws Exception {
    Events events = app().listen();

    assertThat(resultOf(app().call(Kind.UNTIL, new Work(timing, "busy", null, "done"))))
        .isEqualTo("done");
    assertThat(events.failures).extracting(FailedAttempt::failure).hasSize(2).containsOnlyNulls();
    assertThat(events.outcomes()).containsExactly(Outcome.SUCCESS);
  }

  @Test
  default void rejectedValuesAreClosedButForTheOneInTheLimit() throws Exception {
    List<String> closed = new CopyOnWriteArrayList<>();
    AutoCloseable early = () -> closed.add("early");
    AutoCloseable last = () -> closed.add("last");

    assertThat(failureOf(app().call(Kind.UNTIL, new Work(Timing.LATER, early, early, last))))
        .hasNoCause()
        .isInstanceOfSatisfying(
            RetryLimitExceededException.class,
            limit -> assertThat(limit.lastResult()).isSameAs(last));
    assertThat(closed).containsExactly("early", "early");
  }
}
