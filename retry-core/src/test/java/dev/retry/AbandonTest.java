package dev.retry;

import static dev.retry.Strategy.always;
import static dev.retry.Waiting.failureOf;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.retry.internal.Engine;
import dev.retry.internal.spi.Invoker;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What happens to a call when its future is cancelled or completed from outside. */
class AbandonTest extends Fixture {

  private final ManualClock manual = new ManualClock();
  private final Script script = new Script(down);
  private final Retry retry = hourly().clock(manual).executor(Runnable::run).build();
  private final CompletableFuture<Object> running = new CompletableFuture<>();
  private final AtomicReference<CompletableFuture<?>> self = new AtomicReference<>();

  static List<Consumer<CompletableFuture<Object>>> waysToComplete() {
    return List.of(
        future -> assertThat(future.cancel(false)).isTrue(),
        future -> assertThat(future.complete("mine")).isTrue(),
        future -> assertThat(future.completeExceptionally(new TimeoutException())).isTrue(),
        future -> assertThat(future.completeAsync(() -> "mine", Runnable::run)).isSameAs(future),
        future -> future.obtrudeValue("mine"),
        future -> future.obtrudeException(new TimeoutException()));
  }

  @ParameterizedTest
  @MethodSource("waysToComplete")
  void completingTheFutureEndsTheWait(Consumer<CompletableFuture<Object>> completion) {
    var result = retry.callAsync(script::stage);
    completion.accept(result);

    assertThat(result).isDone();
    assertThat(manual.timers).singleElement().matches(Future::isCancelled);
    events.assertFinishedOnce(Outcome.CANCELLED, 1, down);
  }

  @Test
  void cancellingTheFutureCancelsTheRunningAttempt() {
    AtomicReference<Attempt> seen = new AtomicReference<>();
    var result =
        retry.callAsyncWithAttempt(
            attempt -> {
              seen.set(attempt);
              return running;
            });
    assertThat(seen.get().isCancelled()).isFalse();
    result.cancel(true);

    assertThat(List.of(result, running)).allMatch(Future::isCancelled);
    assertThat(seen.get().isCancelled()).isTrue();
    assertThat(manual.timers).isEmpty();
    events.assertFinishedOnce(Outcome.CANCELLED, 1, null);
  }

  @Test
  void aCancellationTellsTheRunningAttemptButDoesNotAbortIt() {
    Cancellation cancellation = Cancellation.create();
    var result =
        retry
            .cancelledBy(cancellation)
            .callAsyncWithAttempt(attempt -> running.thenApply(value -> attempt.isCancelled()));
    cancellation.cancel();
    running.complete("ok");

    assertThat(result).isCompletedWithValue(true);
  }

  @Test
  void aFinishedCallCannotBeAbandoned() {
    var result = retry.callAsync(() -> completedFuture("ok"));

    assertThat(
            List.of(
                result.cancel(true), result.complete("mine"), result.completeExceptionally(down)))
        .containsOnly(false);
    events.assertFinishedOnce(Outcome.SUCCESS, 1, null);
  }

  @Test
  void aNullFailureIsRefusedAndAbandonsNothing() {
    var result = retry.callAsync(() -> running);

    assertThatNullPointerException().isThrownBy(() -> result.completeExceptionally(null));
    assertThatNullPointerException().isThrownBy(() -> result.obtrudeException(null));
    assertThat(running).isNotDone();
  }

  @Test
  void anAttemptThatRefusesToBeCancelledStillEndsTheCall() {
    CompletableFuture<Object> stubborn =
        new CompletableFuture<>() {
          @Override
          public boolean cancel(boolean mayInterruptIfRunning) {
            return Script.raise(down);
          }
        };
    assertThat(retry.callAsync(() -> stubborn).cancel(true)).isTrue();
    stubborn.complete("late");

    assertThat(logged).map(LogRecord::getThrown).containsExactly(down);
    events.assertFinishedOnce(Outcome.CANCELLED, 1, null);
  }

  @Test
  void anAttemptThatWasJustStartingIsCancelledToo() {
    self.set(
        retry.callAsyncWithAttempt(
            attempt -> {
              if (attempt.number() == 1) {
                throw down;
              }
              self.get().cancel(true);
              return running;
            }));
    manual.fire();

    assertThat(running).isCancelled();
    events.assertFinishedOnce(Outcome.CANCELLED, 2, down);
  }

  @Test
  void aTimerThatWasJustBeingSetIsCancelledToo() {
    self.set(retry.callAsync(() -> running));
    manual.onSchedule = () -> self.get().cancel(true);
    running.completeExceptionally(down);

    assertThat(manual.timers).singleElement().matches(Future::isCancelled);
    events.assertFinishedOnce(Outcome.CANCELLED, 1, down);
  }

  @Test
  void anAttemptInTheExecutorsQueueNeverStarts() {
    Queue<Runnable> queue = new ArrayDeque<>();
    retry(always()).executor(queue::add).build().callAsync(script::stage).cancel(true);
    queue.remove().run();

    assertThat(script.calls()).isEqualTo(1);
    events.assertFinishedOnce(Outcome.CANCELLED, 1, down);
  }

  @Test
  void aLastRejectedResourceThatNobodyWillGetIsClosed() {
    Resource resource = new Resource();
    Retry once = attempts(1).listener(failed -> self.get().cancel(true)).build();
    self.set(
        Engine.of(once)
            .callAsync(Runner.invoker(Script::call, value -> false, null), new Script(running)));
    running.complete(resource);

    assertThat(resource.closes()).isEqualTo(1);
  }

  @Test
  void aLastRejectedResourceIsClosedIfACancelWinsAtTheLastMoment() {
    Resource resource = new Resource();
    Invoker<Object> cancelsLate =
        new Invoker<>() {
          @Override
          public Object attempt(Object stage, Attempt attempt) {
            return stage;
          }

          @Override
          public Predicate<Object> accepted() {
            return value -> false;
          }

          @Override
          public boolean hasFallback() {
            return true;
          }

          @Override
          public Recovery recovery(
              Object stage, RetryLimitExceededException limit, Throwable failure) {
            self.get().cancel(true);
            return null;
          }
        };
    self.set(Engine.of(attempts(1).build()).callAsync(cancelsLate, running));
    running.complete(resource);

    assertThat(resource.closes()).isEqualTo(1);
  }

  private CompletableFuture<?> callWithFallback(Runner.Fallback fallback) {
    return Engine.of(attempts(1).build())
        .callAsync(Runner.invoker(Script::call, null, fallback), script);
  }

  @Test
  void aRunningFallbackIsCancelledWithoutASecondFinish() {
    callWithFallback(limit -> running).cancel(true);

    assertThat(running).isCancelled();
    events.assertFinishedOnce(Outcome.ATTEMPTS_EXHAUSTED, 1, down);
  }

  @Test
  void aFallbackThatEndsLaterRunsOnceAndFinishesOnce() {
    Script fallback = new Script(running);
    var result = callWithFallback(limit -> fallback.call());
    running.complete("cached");

    assertThat(result.join()).isEqualTo("cached");
    assertThat(fallback.calls()).isEqualTo(1);
    events.assertFinishedOnce(Outcome.ATTEMPTS_EXHAUSTED, 1, down);
  }

  @Test
  void aFallbackThatReturnsNoStageKeepsTheFailure() {
    assertThat(failureOf(callWithFallback(limit -> null)))
        .hasMessage("The fallback returned null")
        .rootCause()
        .isSameAs(down);
  }
}
