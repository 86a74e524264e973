package dev.retry;

import static dev.retry.Waiting.resultOf;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.internal.call.CurrentAttempt;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class CallIdTest extends Fixture {

  private final List<String> ids = new CopyOnWriteArrayList<>();

  private Object failTwice(String id) throws IOException {
    ids.add(id);
    if (ids.size() % 3 != 0) {
      throw down;
    }
    return "ok";
  }

  private void assertOneIdForEachOfTwoCalls() {
    assertThat(ids).hasSize(6).allSatisfy(id -> assertThat(UUID.fromString(id)).hasToString(id));
    assertThat(ids.subList(0, 3)).containsOnly(ids.get(0));
    assertThat(ids.subList(3, 6)).containsOnly(ids.get(3)).doesNotContain(ids.get(0));
  }

  @Test
  void allAttemptsOfACallHaveOneIdAndNoOtherCallHasIt() throws IOException {
    Retry retry = attempts(3).build();

    retry.callWithAttempt(attempt -> failTwice(attempt.callId()));
    resultOf(retry.callAsyncWithAttempt(attempt -> completedFuture(failTwice(attempt.callId()))));

    assertOneIdForEachOfTwoCalls();
  }

  @Runner.Each
  void soHasAMethodsBodyAlsoAroundAnotherMethod(Runner runner) {
    Retry method = ofMethod(attempts(3));
    List<Object> inside = new CopyOnWriteArrayList<>();
    Callable<Object> body =
        () -> {
          String id = CurrentAttempt.callId();
          method.run(
              () ->
                  inside.add(List.of(CurrentAttempt.number(), id.equals(CurrentAttempt.callId()))));
          inside.add(CurrentAttempt.number());
          return failTwice(id.equals(CurrentAttempt.callId()) ? id : "changed");
        };

    runner.call(method, new Script(body));
    runner.call(method, new Script(body));

    assertOneIdForEachOfTwoCalls();
    assertThat(inside).startsWith(List.of(1, false), 1, List.of(1, false), 2);
    assertThat(CurrentAttempt.callId()).isNull();
    assertThat(CurrentAttempt.number()).isZero();
  }

  @Test
  void aMethodsBodyKnowsItsTimeLeft() {
    Retry timed = attempts(1).clock(new World()).attemptTimeout(ofSeconds(2)).build();

    assertThat(ofMethod(timed.toBuilder()).call(CurrentAttempt::timeLeft)).contains(ofSeconds(2));
    assertThat(timed.call(CurrentAttempt::timeLeft)).isEmpty();
  }
}
