package dev.retry.spring.reactive;

import dev.retry.internal.spi.AsyncCall;
import dev.retry.internal.spi.PendingResult;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import kotlin.Unit;
import kotlin.coroutines.Continuation;
import kotlin.jvm.functions.Function1;
import kotlinx.coroutines.CompletableDeferred;
import kotlinx.coroutines.CompletableDeferredKt;
import kotlinx.coroutines.CoroutineScopeKt;
import kotlinx.coroutines.Job;
import kotlinx.coroutines.flow.Flow;
import kotlinx.coroutines.flow.FlowKt;
import kotlinx.coroutines.reactor.ReactorContext;
import org.jspecify.annotations.Nullable;
import reactor.util.context.ContextView;

/**
 * Collects one attempt after another in the collector's own coroutine. A bridge through Reactor
 * would run the attempts in another coroutine, and return to the collector before their {@code
 * finally} blocks had run.
 */
final class FlowChannel extends ReactiveChannel {

  /**
   * A flow that the call wants collected.
   *
   * @param result where the flow's end is reported. It is null for the empty flow that ends a
   *     successful call
   * @param next completes with the following step, or with the call's failure
   */
  private record NextFlow(
      Flow<Object> flow, @Nullable PendingResult result, CompletableDeferred<NextFlow> next) {}

  private volatile CompletableDeferred<NextFlow> awaited = deferred();
  private volatile CompletableDeferred<NextFlow> unsent = awaited;
  private volatile @Nullable PendingResult collecting;
  private volatile Runnable collected = () -> {};
  private volatile boolean left;

  FlowChannel(ContextView context) {
    super(context);
  }

  /** Starts the call. The flow must be collected at once, and only once. */
  Flow<Object> start(AsyncCall call) {
    call.start();
    Function1<Continuation<? super NextFlow>, Object> await = resume -> awaited.await(resume);
    Flow<Object> attempt =
        FlowKt.flatMapConcat(
            FlowKt.cancellable(FlowKt.asFlow(await)),
            (step, resume) -> {
              awaited = step.next();
              collecting = step.result();
              return step.flow();
            });
    // retryWhen ignores the collector's own failure and cancellation, which must not be retried.
    Flow<Object> attempts =
        FlowKt.retryWhen(
            attempt,
            (collector, failure, count, resume) -> {
              PendingResult failed = collecting;
              collecting = null;
              if (failed != null) {
                failed.settle(null, failure);
              }
              return failed != null;
            });
    return FlowKt.onCompletion(
        attempts,
        (collector, failure, resume) -> {
          if (failure != null) {
            left = true;
            call.abandon();
            collected.run();
          }
          // The collector waits for the call's end, so that listeners hear of a success first.
          return failure != null || collecting == null ? Unit.INSTANCE : awaited.join(resume);
        });
  }

  @Override
  public void observe(Object returned, PendingResult result) {
    // The next attempt cannot run until the collector is back from this one. If it started earlier,
    // it would only time out.
    Runnable done = result.delayDecision();
    collected = done;
    Flow<Object> elements =
        FlowKt.onEach(
            cancellable(nested((Flow<?>) returned, result), result),
            (element, resume) -> requireInTime(result.emit(element)));
    send(
        FlowKt.onCompletion(
            elements,
            (collector, failure, resume) -> {
              boolean inTime = failure != null || result.settle(null, null);
              done.run();
              return requireInTime(inTime);
            }),
        result);
    if (left) {
      done.run();
    }
  }

  private Flow<?> nested(Flow<?> attempt, PendingResult result) {
    return result.enclosingAttempt() == null
        ? attempt
        : FlowKt.flowOn(attempt, new ReactorContext(contextOf(result)));
  }

  private static Unit requireInTime(boolean inTime) {
    if (!inTime) {
      throw new CancellationException("The attempt has timed out");
    }
    return Unit.INSTANCE;
  }

  /**
   * Collects the attempt in a scope of its own, which a timeout can cancel without cancelling the
   * collector.
   */
  private static Flow<Object> cancellable(Flow<?> attempt, PendingResult result) {
    return (collector, continuation) ->
        CoroutineScopeKt.coroutineScope(
            (scope, resume) -> {
              result.onCancel(() -> CoroutineScopeKt.cancel(scope, null));
              CoroutineScopeKt.ensureActive(scope);
              // A flow's transaction begins within collect, so the guard has to watch that call.
              var returned = new AtomicReference<Object>();
              result.watching(() -> returned.set(attempt.collect(collector, resume)));
              return returned.get();
            },
            continuation);
  }

  @Override
  public boolean deliver(@Nullable Object value, @Nullable Throwable failure) {
    if (failure == null) {
      send(FlowKt.emptyFlow(), null);
    } else {
      unsent.completeExceptionally(failure);
    }
    return true;
  }

  private void send(Flow<Object> flow, @Nullable PendingResult result) {
    CompletableDeferred<NextFlow> step = unsent;
    unsent = deferred();
    step.complete(new NextFlow(flow, result, unsent));
  }

  private static CompletableDeferred<NextFlow> deferred() {
    return CompletableDeferredKt.CompletableDeferred((Job) null);
  }
}
