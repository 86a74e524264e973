package dev.retry.spring.runners.scenarios;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.runners.Patience.eventually;
import static dev.retry.spring.runners.Patience.failureOf;
import static dev.retry.spring.runners.Patience.resultOf;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.AttemptTimeoutException;
import dev.retry.CircuitOpenException;
import dev.retry.Outcome;
import dev.retry.spring.Retries;
import dev.retry.spring.RetrySettings;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.runners.Failure;
import dev.retry.spring.runners.Kind;
import dev.retry.spring.runners.Work;
import dev.retry.spring.runners.Work.Timing;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A dependency that hangs or stays down, and what a method's body knows of its call. */
public interface OutageScenarios extends Scenarios {

  @AfterEach
  default void resetSettings() {
    app().context.getBean(RetrySettings.class).reset("work");
  }

  @Test
  default void anAttemptThatHangsIsCancelledAtItsTimeoutAndRetried() throws Exception {
    app().set("attempt-timeout", "50ms");
    app().set("retry-on", "java.io.EOFException");
    Events events = app().listen();
    List<CompletableFuture<?>> hanging =
        Stream.<CompletableFuture<?>>generate(CompletableFuture::new).limit(3).toList();
    Work work = new Work(Timing.READY, hanging.toArray());
    // The first use of a return type loads classes for longer than the timeout.
    var unused =
        catchThrowable(() -> resultOf(app().call(Kind.PLAIN, new Work(Timing.READY, "ok"))));
    events.finishes.clear();

    assertThat(resultOf(app().call(Kind.FALLBACK, work))).isEqualTo("fallback");

    assertThat(work.fallbackSaw).hasCauseInstanceOf(AttemptTimeoutException.class);
    assertThat(work.fallbackSaw.attempts()).isEqualTo(3);
    assertThat(events.outcomes()).containsExactly(Outcome.ATTEMPTS_EXHAUSTED);
    eventually(
        () ->
            hanging.stream()
                .allMatch(stage -> stage.isCancelled() || stage.getNumberOfDependents() == 0));
  }

  @Test
  default void anOpenCircuitIsAnsweredByTheFallbackWithoutAnAttempt() throws Exception {
    app().set("circuit-breaker", "100%");
    app().set("circuit-window", "2");
    Work opens = Work.failing();
    Work refused = new Work(Timing.READY, "ok");

    assertThat(failureOf(app().call(Kind.PLAIN, opens))).isInstanceOf(CircuitOpenException.class);
    assertThat(resultOf(app().call(Kind.FALLBACK, refused))).isEqualTo("fallback");
    assertThat(List.of(opens.attempts(), refused.attempts())).containsExactly(2, 0);
    assertThat(refused.fallbackSaw).isInstanceOf(CircuitOpenException.class);

    app().clock().advance(ofSeconds(10));
    assertThat(resultOf(app().call(Kind.PLAIN, refused))).isEqualTo("ok");
  }

  @Test
  default void theBodyHasOneIdInAllAttemptsAndListenersHaveTheMethodsName() throws Exception {
    Events events = app().listen();
    List<String> ids = new CopyOnWriteArrayList<>();
    for (int call = 0; call < 2; call++) {
      Work work = new Work(Timing.LATER, new Failure(1), "ok");
      work.probe = () -> ids.add(Retries.currentCallId());
      resultOf(app().call(Kind.PLAIN, work));
    }

    assertThat(ids).containsExactly(ids.get(0), ids.get(0), ids.get(2), ids.get(2));
    assertThat(ids.get(0)).isNotEqualTo(ids.get(2));
    assertThat(events.failures.get(0).method()).matches("\\w+\\.plain");
    assertThat(events.finishes.get(0).method()).isEqualTo(events.failures.get(0).method());
    assertThatIllegalStateException().isThrownBy(Retries::currentCallId);
  }

  @Test
  default void theBodyKnowsItsTimeLeft() throws Exception {
    List<Optional<Duration>> seen = new CopyOnWriteArrayList<>();
    Work work = new Work(Timing.READY, "ok");
    work.probe = () -> seen.add(Retries.timeLeft());

    resultOf(app().call(Kind.PLAIN, work));
    app().set("attempt-timeout", "1d");
    resultOf(app().call(Kind.PLAIN, work));

    assertThat(seen.get(0)).isEmpty();
    assertThat(seen.get(1).orElseThrow()).isBetween(Duration.ofHours(23), ofDays(1));
  }
}
