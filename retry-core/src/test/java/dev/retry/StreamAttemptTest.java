package dev.retry;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.internal.Engine;
import dev.retry.internal.limit.Limits;
import dev.retry.internal.spi.AsyncCall;
import dev.retry.internal.spi.CallerContext;
import dev.retry.internal.spi.Channel;
import dev.retry.internal.spi.PendingResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;

/** An attempt that emits elements, under a timeout and under the limits. */
class StreamAttemptTest extends LimitsFixture {

  /** Stands in for the channel of a publisher. */
  private static final class Subscriber implements Channel {
    final List<PendingResult> attempts = new ArrayList<>();
    final List<Object> answers = new ArrayList<>();
    Map<Object, Object> context = Map.of();
    boolean delaysTheDecision;
    Runnable allowDecision;
    AsyncCall call;

    Subscriber subscribe(Retry retry) {
      call = Engine.of(retry).prepare((name, attempt) -> name, "stream", this, CallerContext.NONE);
      call.start();
      return this;
    }

    PendingResult latest() {
      return attempts.get(attempts.size() - 1);
    }

    @Override
    public void observe(Object returned, PendingResult result) {
      attempts.add(result);
      allowDecision = delaysTheDecision ? result.delayDecision() : null;
    }

    @Override
    public boolean deliver(Object value, Throwable failure) {
      return answers.add(failure == null ? value : failure);
    }

    @Override
    public Object lookUp(Object key) {
      return context.get(key);
    }
  }

  private final Subscriber stream = new Subscriber();

  private Retry timed(int attempts) {
    return limited(Limits.NONE, attempts).toBuilder().attemptTimeout(ofSeconds(2)).build();
  }

  @Test
  void anAttemptKnowsWhetherItHasATimeout() {
    assertThat(new Subscriber().subscribe(timed(1)).latest().hasTimeout()).isTrue();
    assertThat(stream.subscribe(limited(Limits.NONE, 1)).latest().hasTimeout()).isFalse();
  }

  @Test
  void theFirstElementEndsTheTimeout() {
    PendingResult attempt = stream.subscribe(timed(1)).latest();

    assertThat(attempt.emit("first")).isTrue();
    assertThat(world.pending()).isZero();
    world.pass(ofSeconds(60));
    assertThat(attempt.emit("second")).isTrue();
    assertThat(attempt.settle("end", null)).isTrue();
    assertThat(stream.answers).containsExactly("end");
  }

  @Test
  void whatComesAfterTheTimeoutIsRefusedAndClosed() {
    PendingResult attempt = stream.subscribe(timed(1)).latest();
    world.pass(ofSeconds(2));
    var element = new Resource();
    var value = new Resource();

    assertThat(attempt.emit(element)).isFalse();
    assertThat(attempt.settle(value, null)).isFalse();
    assertThat(List.of(element.closes(), value.closes())).containsExactly(1, 1);
  }

  @Test
  void anElementThatComesAfterTheCallerHasLeftIsRefusedButNotClosed() {
    stream.subscribe(timed(1)).call.abandon();
    var element = new Resource();

    assertThat(stream.latest().emit(element)).isFalse();
    assertThat(element.closes()).isZero();
  }

  @Test
  void nothingFollowsAnAttemptUntilItsChannelAllowsIt() {
    stream.delaysTheDecision = true;
    stream.subscribe(timed(1)).latest().settle("ok", null);
    assertThat(stream.answers).isEmpty();

    stream.allowDecision.run();
    assertThat(stream.answers).containsExactly("ok");
  }

  @Test
  void allowingTheDecisionTwiceDoesNotEndARunningAttempt() {
    stream.delaysTheDecision = true;
    stream.subscribe(timed(1));
    stream.allowDecision.run();
    stream.allowDecision.run();
    assertThat(events.finishes).isEmpty();

    stream.latest().settle("ok", null);
    assertThat(stream.answers).containsExactly("ok");
  }

  @Test
  void aHopelessFailureThatArrivesBeforeTheDecisionBeatsTheTimeout() {
    var hopeless = new DoNotRetryException("no");
    stream.delaysTheDecision = true;
    PendingResult attempt = stream.subscribe(timed(3)).latest();
    world.pass(ofSeconds(2));

    attempt.settle(null, new CancellationException());
    attempt.settle(null, hopeless);
    attempt.settle(null, down);
    stream.allowDecision.run();

    assertThat(stream.answers).containsExactly(hopeless);
  }

  @Test
  void aCancelTaskThatIsSetTooLateRunsAtOnce() {
    PendingResult timedOut = new Subscriber().subscribe(timed(1)).latest();
    world.pass(ofSeconds(2));
    stream.subscribe(timed(1)).call.abandon();
    List<String> cancelled = new ArrayList<>();

    timedOut.onCancel(() -> cancelled.add("timed out"));
    stream.latest().onCancel(() -> cancelled.add("abandoned"));

    assertThat(cancelled).containsExactly("timed out", "abandoned");
  }

  @Test
  void theFirstElementOfAProbeClosesTheCircuit() {
    Retry retry = limited(breaker(1), 1);
    limitOf(() -> retry.call(new Script(down)));
    world.pass(ofSeconds(10));
    stream.subscribe(retry);
    assertThat(dependencies.withoutKey().isOpen()).isTrue();

    stream.latest().emit("element");
    assertThat(dependencies.withoutKey().isOpen()).isFalse();
  }

  @Test
  void theFirstElementOfARetryFreesItsTurnButNotItsPlace() {
    var limits = new Limits(new Limits.Budget(0.1, 1), null, false, 2, false, ofSeconds(30));
    Retry retry = limited(limits, 2);
    stream.subscribe(retry).latest().settle(null, down);
    world.pass(ofSeconds(1));
    assertThat(Engine.of(retry).holdOf(null, true)).isNotNull();

    stream.latest().emit("element");
    assertThat(Engine.of(retry).holdOf(null, true)).isNull();
    assertThat(placesTaken()).isEqualTo(1);
  }

  @Test
  void theFirstElementAfterAPauseLetsMoreAttemptsStart() {
    Retry retry = limited(sharedWait(Limits.UNLIMITED), 1);
    start(retry, "throttled");
    fail("throttled", new Throttled(1));
    stream.subscribe(retry);
    List.of("a", "b", "c").forEach(name -> start(retry, name));
    world.pass(ofSeconds(1));
    assertThat(started).containsExactly("throttled");

    stream.latest().emit("element");
    world.pass(Duration.ZERO);
    assertThat(started).containsExactly("throttled", "a", "b");
  }

  @Test
  void aNestedCallFindsThePlaceToBorrowInItsReactiveContext() {
    Retry retry = limited(places(1), 1);
    Object outer = new Subscriber().subscribe(retry).latest().enclosingAttempt();
    assertThat(new Subscriber().subscribe(retry).attempts).isEmpty();

    stream.context = Map.of(PendingResult.ENCLOSING_ATTEMPT, outer);
    assertThat(stream.subscribe(retry).attempts).hasSize(1);
  }

  @Test
  void aLaterStepOfTheAttemptCanBorrowItsPlaceAndWhatFollowsCannot() {
    Retry retry = limited(places(1), 1);
    stream.subscribe(retry).latest().watching(() -> start(retry, "nested"));
    succeed("nested");
    start(retry, "unrelated");

    assertThat(started).containsExactly("nested");
  }
}
