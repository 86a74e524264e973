package dev.retry;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.internal.call.CurrentAttempt;
import dev.retry.internal.spi.CallerContext;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** What the body of an annotated method can learn of its attempt. */
class CurrentAttemptTest extends Fixture {

  @Test
  void outsideAnAttemptThereIsNone() {
    assertThat(CurrentAttempt.number()).isZero();
    assertThat(CurrentAttempt.callId()).isNull();
    assertThat(CurrentAttempt.timeLeft()).isEmpty();
  }

  @Runner.Each
  void eachAttemptKnowsItsNumberAndTheIdThatListenersHear(Runner runner) {
    List<String> seen = new CopyOnWriteArrayList<>();
    Callable<Object> fails =
        () -> {
          seen.add(CurrentAttempt.callId() + " " + CurrentAttempt.number());
          throw down;
        };

    limitOf(() -> runner.call(ofMethod(attempts(2)), new Script(fails)));

    String id = events.finishes.get(0).callId();
    assertThat(seen).containsExactly(id + " 1", id + " 2");
    assertThat(CurrentAttempt.number()).isZero();
  }

  @Test
  void aFirstSuccessKeepsTheIdThatItAskedFor() {
    List<String> ids =
        ofMethod(attempts(1)).call(() -> List.of(CurrentAttempt.callId(), CurrentAttempt.callId()));

    assertThat(ids).containsOnly(events.finishes.get(0).callId());
  }

  @Test
  void anAttemptKnowsWhatIsLeftOfItsTimeout() {
    var world = new World();
    Retry timed = ofMethod(attempts(1).clock(world).attemptTimeout(ofSeconds(5)));

    timed.run(
        () -> {
          world.pass(ofSeconds(2));
          assertThat(CurrentAttempt.timeLeft()).hasValue(ofSeconds(3));
        });
    assertThat(ofMethod(attempts(1)).call(CurrentAttempt::timeLeft)).isEmpty();
  }

  @Test
  void aNestedMethodHidesTheOuterAttemptOnlyWhileItRunsAndAPlainRetryNeverDoes() {
    List<Integer> numbers = new ArrayList<>();
    Retry.Action<RuntimeException> looks = () -> numbers.add(CurrentAttempt.number());
    Callable<Object> second =
        () -> {
          ofMethod(attempts(1)).run(looks);
          looks.run();
          attempts(1).build().run(looks);
          return "ok";
        };

    Runner.BLOCKING.call(ofMethod(attempts(2)), new Script(down, second));

    assertThat(numbers).containsExactly(1, 2, 2);
  }

  @Test
  void aBodyThatGoesOnElsewhereCanTakeItsAttemptAlong() {
    var attempt = new AtomicReference<CurrentAttempt.Running>();
    var rest = new CompletableFuture<String>();
    CompletableFuture<String> result =
        ofMethod(attempts(1))
            .callAsync(
                () -> {
                  attempt.set(CurrentAttempt.running());
                  return rest;
                });

    CallerContext.Scope scope = attempt.get().enter();
    String id = CurrentAttempt.callId();
    scope.close();
    rest.complete(id);

    assertThat(result).isCompletedWithValue(events.finishes.get(0).callId());
    assertThat(CurrentAttempt.callId()).isNull();
  }
}
