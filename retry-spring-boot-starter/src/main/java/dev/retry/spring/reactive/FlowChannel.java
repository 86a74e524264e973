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
 * Has the collector's own coroutine collect one attempt after another. A bridge through Reactor
 * would run them in another, and return to the collector before their {@code finally} had run.
 */
final class FlowChannel extends ReactiveChannel {

  /** A flow to collect, and the call's next word: another of these, or how it ended. */
  private record Word(
      Flow<Object> flow, @Nullable PendingResult result, CompletableDeferred<Word> next) {}

  private volatile CompletableDeferred<Word> unheard = undecided();
  private volatile CompletableDeferred<Word> unsaid = unheard;
  private volatile @Nullable PendingResult collecting;
  private volatile Runnable collected = () -> {};
  private volatile boolean left;

  FlowChannel(ContextView context) {
    super(context);
  }

  /** Starts the call. The flow must be collected at once, and only once. */
  Flow<Object> start(AsyncCall call) {
    call.start();
    Function1<Continuation<? super Word>, Object> await = resume -> unheard.await(resume);
    Flow<Object> attempt =
        FlowKt.flatMapConcat(
            FlowKt.cancellable(FlowKt.asFlow(await)),
            (word, resume) -> {
              unheard = word.next();
              collecting = word.result();
              return word.flow();
            });
    // This operator is blind to the collector's own failure and cancellation, as it should be.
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
          // Listeners hear of a success before the collector does.
          return failure != null || collecting == null ? Unit.INSTANCE : unheard.join(resume);
        });
  }

  @Override
  public void observe(Object returned, PendingResult result) {
    // The next attempt could not run before the collector is back, and would only time out.
    Runnable done = result.delayDecision();
    collected = done;
    Flow<Object> elements =
        FlowKt.onEach(
            cancellable(nested((Flow<?>) returned, result), result),
            (element, resume) -> requireInTime(result.emit(element)));
    say(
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
    return result.nest() == null
        ? attempt
        : FlowKt.flowOn(attempt, new ReactorContext(contextOf(result)));
  }

  private static Unit requireInTime(boolean inTime) {
    if (!inTime) {
      throw new CancellationException("The attempt has timed out");
    }
    return Unit.INSTANCE;
  }

  /** In a scope of its own, which a timeout can cancel without cancelling the collector. */
  private static Flow<Object> cancellable(Flow<?> attempt, PendingResult result) {
    return (collector, continuation) ->
        CoroutineScopeKt.coroutineScope(
            (scope, resume) -> {
              result.onCancel(() -> CoroutineScopeKt.cancel(scope, null));
              CoroutineScopeKt.ensureActive(scope);
              // A flow's transaction begins within collect, so the guard has to see that.
              var returned = new AtomicReference<Object>();
              result.watching(() -> returned.set(attempt.collect(collector, resume)));
              return returned.get();
            },
            continuation);
  }

  @Override
  public boolean deliver(@Nullable Object value, @Nullable Throwable failure) {
    if (failure == null) {
      say(FlowKt.emptyFlow(), null);
    } else {
      unsaid.completeExceptionally(failure);
    }
    return true;
  }

  private void say(Flow<Object> flow, @Nullable PendingResult result) {
    CompletableDeferred<Word> word = unsaid;
    unsaid = undecided();
    word.complete(new Word(flow, result, unsaid));
  }

  private static CompletableDeferred<Word> undecided() {
    return CompletableDeferredKt.CompletableDeferred((Job) null);
  }
}
