package dev.retry.spring.runners.scenarios;

import static dev.retry.spring.runners.Patience.eventually;
import static dev.retry.spring.runners.Patience.failureOf;
import static dev.retry.spring.runners.Patience.resultOf;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.CircuitOpenException;
import dev.retry.FailedAttempt;
import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.spring.Retries;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.runners.App;
import dev.retry.spring.runners.Failure;
import dev.retry.spring.runners.Kind;
import dev.retry.spring.runners.Work;
import dev.retry.spring.runners.Work.Timing;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Each key has a state of its own, and a wait that the server asks for can be shared within it. */
public interface KeyScenarios extends Scenarios {

  @Test
  default void oneKeysOpenCircuitRefusesNeitherAnotherKeyNorCallsWithoutOne() throws Exception {
    app().set("circuit-breaker", "100%").set("circuit-window", "2");
    Work refused = Work.succeeding().withKey("down");

    assertThat(failureOf(app().call(Kind.KEYED, Work.failing().withKey("down"))))
        .isInstanceOf(CircuitOpenException.class);
    assertThat(failureOf(app().call(Kind.KEYED, refused))).isInstanceOf(CircuitOpenException.class);
    assertThat(refused.attempts()).isZero();
    assertThatThrownBy(() -> app().context.getBean(Retries.class).get("work", "down").run(() -> {}))
        .isInstanceOf(CircuitOpenException.class);

    assertThat(resultOf(app().call(Kind.KEYED, Work.succeeding().withKey("Down")))).isEqualTo("ok");
    assertThat(resultOf(app().call(Kind.KEYED, Work.succeeding()))).isEqualTo("ok");
    assertThat(resultOf(app().call(Kind.PLAIN, Work.succeeding()))).isEqualTo("ok");
  }

  @Test
  default void theKeyIsEvaluatedOnceAndListenersGetItWithTheCallsId() throws Exception {
    Events events = app().listen();
    List<String> ids = new CopyOnWriteArrayList<>();
    Work work = new Work(Timing.LATER, new Failure(1), new Failure(2), "ok").withKey(42);
    work.probe = () -> ids.add(Retries.currentCallId());

    resultOf(app().call(Kind.KEYED, work));

    assertThat(work.keyReaders).hasSize(1);
    assertThat(events.failures).extracting(FailedAttempt::key).containsExactly("42", "42");
    assertThat(events.failures).extracting(FailedAttempt::callId).containsOnly(ids.get(0));
    assertThat(events.finishes).extracting(FinishedCall::key).containsExactly("42");
    assertThat(events.finishes).extracting(FinishedCall::callId).containsExactly(ids.get(0));
  }

  @Test
  default void aValueThatIsNoKeyFailsTheResultBeforeAnyAttemptAndWithoutAFallback()
      throws Exception {
    Work work = Work.succeeding().withKey(List.of());

    assertThat(failureOf(app().call(Kind.FALLBACK, work)))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("has key = \"#work.key\"");
    assertThat(work.attempts()).isZero();
    assertThat(work.fallbackSaw).isNull();
  }

  @Test
  default void aCircuitThatIsForcedOpenRefusesEveryKeyAndNeverProbes() throws Exception {
    app().set("circuit-breaker", "open");
    app().clock().advance(ofDays(1));
    Work keyed = Work.succeeding().withKey("forced");
    Work plain = Work.succeeding();

    assertThat(resultOf(app().call(Kind.FALLBACK, keyed))).isEqualTo("fallback");
    assertThat(keyed.fallbackSaw).isInstanceOf(CircuitOpenException.class);
    assertThat(failureOf(app().call(Kind.PLAIN, plain))).isInstanceOf(CircuitOpenException.class);
    assertThat(keyed.attempts() + plain.attempts()).isZero();

    app().set("circuit-breaker", "none");
    assertThat(resultOf(app().call(Kind.FALLBACK, keyed))).isEqualTo("ok");
  }

  @Test
  default void aVirtualClockSkipsThePauseThatAnotherCallWasAskedFor() throws Exception {
    app().set("share-retry-after", "true").set("max-attempts", "1");
    failureOf(app().call(Kind.KEYED, Work.throttled().withKey("skipped")));

    assertThat(resultOf(app().call(Kind.KEYED, Work.succeeding().withKey("other"))))
        .isEqualTo("ok");
    assertThat(app().clock().waits()).isEmpty();
    assertThat(resultOf(app().call(Kind.KEYED, Work.succeeding().withKey("skipped"))))
        .isEqualTo("ok");
    assertThat(app().clock().waits()).containsExactly(ofSeconds(20));
  }

  @Test
  default void aPauseHoldsOtherCallsOfItsKeyUntilItIsSwitchedOff() throws Exception {
    try (App app = paused()) {
      Work held = Work.succeeding().withKey("api");
      Future<?> result = app.queue(Kind.KEYED, held);

      assertThat(resultOf(app.call(Kind.KEYED, Work.succeeding().withKey("other"))))
          .isEqualTo("ok");
      assertThat(held.attempts()).isZero();

      app.set("share-retry-after", "false");
      assertThat(result).succeedsWithin(ofSeconds(15)).isEqualTo("ok");
    }
  }

  @Test
  default void aCallThatCannotOutlastThePauseEndsAtOnce() throws Exception {
    try (App app = paused().set("max-queue-time", "15s")) {
      Work late = Work.succeeding().withKey("api");

      assertThat(app.call(Kind.FALLBACK, late)).succeedsWithin(ofSeconds(10)).isEqualTo("fallback");
      assertThat(late.fallbackSaw.outcome()).isEqualTo(Outcome.TIME_EXHAUSTED);
      assertThat(late.fallbackSaw.attempts()).isZero();
    }
  }

  @Test
  default void cancellingDuringAPauseEndsTheCall() throws Exception {
    try (App app = paused()) {
      Events events = app.listen();
      Work held = Work.succeeding().withKey("api");

      app.queue(Kind.FALLBACK, held).cancel(true);

      eventually(() -> !events.finishes.isEmpty());
      assertThat(events.outcomes()).containsExactly(Outcome.CANCELLED);
      assertThat(held.attempts()).isZero();
      assertThat(held.fallbackSaw).isNull();
    }
  }

  /** An application on the real clock, in which a server has asked the key "api" to wait 20 s. */
  private App paused() throws Exception {
    App app = open(beans -> {}).set("share-retry-after", "true").set("max-attempts", "1");
    failureOf(app.call(Kind.KEYED, Work.throttled().withKey("api")));
    return app;
  }
}
