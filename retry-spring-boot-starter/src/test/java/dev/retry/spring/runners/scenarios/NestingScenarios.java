package dev.retry.spring.runners.scenarios;

import static dev.retry.spring.runners.Patience.eventually;
import static dev.retry.spring.runners.Patience.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.FailedAttempt;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.runners.Failure;
import dev.retry.spring.runners.Kind;
import dev.retry.spring.runners.Work;
import dev.retry.spring.runners.Work.Timing;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** For the return types in which one attempt can make another call as part of itself. */
public interface NestingScenarios extends Scenarios {

  @Test
  default void aNestedCallBorrowsThePlaceOfTheAttemptAroundIt() throws Exception {
    app().set("max-concurrent", "1").set("max-queue-time", "5s");
    Events events = app().listen();
    Work inner = new Work(Timing.LATER, new Failure(1), "ok").withKey("nested");

    assertThat(resultOf(app().call(Kind.NESTED, inner))).isEqualTo("ok");
    assertThat(events.failures)
        .extracting(FailedAttempt::method)
        .singleElement()
        .asString()
        .endsWith(".keyed");
    assertThat(resultOf(app().call(Kind.KEYED, Work.succeeding().withKey("nested"))))
        .isEqualTo("ok");
  }

  @Test
  default void aBorrowedPlaceIsNotFreeForOthers() throws Exception {
    app().set("max-concurrent", "1");
    var running = new CompletableFuture<>();
    Future<?> outer = app().call(Kind.NESTED, new Work(Timing.READY, running).withKey("nested"));
    eventually(() -> running.getNumberOfDependents() > 0);
    Work stranger = Work.succeeding().withKey("nested");
    Future<?> queued = app().queue(Kind.KEYED, stranger);

    assertThat(stranger.attempts()).isZero();
    running.complete("done");

    assertThat(resultOf(outer)).isEqualTo("done");
    assertThat(resultOf(queued)).isEqualTo("ok");
  }
}
