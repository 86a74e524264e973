package dev.retry.internal.call;

import dev.retry.internal.policy.ArgumentChecks;
import dev.retry.internal.policy.Causes;
import dev.retry.internal.spi.AsyncCall;
import dev.retry.internal.spi.CallerContext;
import dev.retry.internal.spi.Channel;
import dev.retry.internal.spi.Invoker;
import dev.retry.internal.spi.PendingResult;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The future that an asynchronous call returns. Completing it from outside, as {@code cancel} and
 * {@code orTimeout} do, abandons the call.
 */
public final class RetryFuture<T extends @Nullable Object> extends CompletableFuture<T>
    implements Channel {

  /** Cleared at the end, so that a future that the user keeps does not keep its call in memory. */
  private volatile @Nullable AsyncLoop<?> call;

  private RetryFuture() {}

  public static <A, T extends @Nullable Object> CompletableFuture<T> start(
      RetryEngine engine, Invoker<A> invoker, A operation) {
    ArgumentChecks.notNull("operation", operation);
    RetryFuture<T> future = new RetryFuture<>();
    CallerContext context = CallerContexts.capture(engine.current());
    var call = new AsyncLoop<>(engine, invoker, operation, future, context);
    future.call = call;
    call.startAsCaller();
    return future;
  }

  @Override
  public void observe(Object returned, PendingResult result) {
    var stage = (CompletionStage<?>) returned;
    stage.handle((value, failure) -> result.settle(value, unwrap(failure)));
    result.onCancel(() -> stage.toCompletableFuture().cancel(true));
  }

  private static @Nullable Throwable unwrap(@Nullable Throwable failure) {
    Throwable real = Causes.first(failure, link -> !(link instanceof CompletionException));
    return real == null ? failure : real;
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway"}) // T may be nullable.
  public boolean deliver(@Nullable Object value, @Nullable Throwable failure) {
    call = null;
    return failure == null ? super.complete((T) value) : super.completeExceptionally(failure);
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    abandon();
    return super.cancel(mayInterruptIfRunning);
  }

  @Override
  public boolean complete(T value) {
    abandon();
    return super.complete(value);
  }

  @Override
  public boolean completeExceptionally(Throwable failure) {
    Objects.requireNonNull(failure);
    abandon();
    return super.completeExceptionally(failure);
  }

  @Override
  public CompletableFuture<T> completeAsync(Supplier<? extends T> supplier, Executor executor) {
    var unused = whenComplete((value, failure) -> abandon()); // It bypasses complete().
    return super.completeAsync(supplier, executor);
  }

  @Override
  public void obtrudeValue(T value) {
    abandon();
    super.obtrudeValue(value);
  }

  @Override
  public void obtrudeException(Throwable failure) {
    Objects.requireNonNull(failure);
    abandon();
    super.obtrudeException(failure);
  }

  // This comes before the completion, so that no attempt starts while the caller's callbacks run.
  private void abandon() {
    AsyncCall abandoned = call;
    if (abandoned != null) {
      abandoned.abandon();
      call = null; // Clear this last, or another thread could complete the future of a live call.
    }
  }
}
