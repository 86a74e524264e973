package dev.retry.spring.reactive;

import dev.retry.internal.spi.AsyncCall;
import dev.retry.internal.spi.Channel;
import dev.retry.internal.spi.PendingResult;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** Subscribes to one attempt after another on behalf of one subscriber. */
final class PublisherChannel extends ReactiveChannel {

  /**
   * Passes an element on to the subscriber. It is null for a {@code Mono}, whose value is held back
   * until the call has accepted it.
   */
  private final @Nullable Consumer<Object> elements;

  private final Consumer<@Nullable Object> completion;
  private final Consumer<Throwable> error;
  private final Class<?> resultType;

  private @Nullable AttemptSubscriber current;
  private long demand;
  private volatile boolean cancelled;

  private PublisherChannel(
      ContextView context,
      Class<?> resultType,
      @Nullable Consumer<Object> elements,
      Consumer<@Nullable Object> completion,
      Consumer<Throwable> error) {
    super(context);
    this.elements = elements;
    this.completion = completion;
    this.error = error;
    this.resultType = resultType;
  }

  /** Makes a {@code Mono} or a {@code Flux} that starts one of these calls for each subscriber. */
  static Publisher<Object> publisher(
      boolean single, Class<?> resultType, Function<Channel, AsyncCall> calls) {
    if (single) {
      return Mono.create(
          sink ->
              new PublisherChannel(sink.contextView(), resultType, null, sink::success, sink::error)
                  .start(calls, sink::onCancel, sink::onRequest));
    }
    return Flux.create(
        sink ->
            new PublisherChannel(
                    sink.contextView(),
                    resultType,
                    sink::next,
                    none -> sink.complete(),
                    sink::error)
                .start(calls, sink::onCancel, sink::onRequest));
  }

  private void start(
      Function<Channel, AsyncCall> calls,
      Consumer<Disposable> onCancel,
      Consumer<LongConsumer> onRequest) {
    AsyncCall call = calls.apply(this);
    onCancel.accept(
        () -> {
          cancelled = true;
          call.abandon();
        });
    onRequest.accept(this::request);
    call.start();
  }

  private void request(long more) {
    AttemptSubscriber subscriber;
    synchronized (this) {
      demand = Operators.addCap(demand, more);
      subscriber = current;
    }
    if (subscriber != null) {
      subscriber.request(more);
    }
  }

  @Override
  public void observe(Object returned, PendingResult result) {
    ((Publisher<?>) returned).subscribe(new AttemptSubscriber(result));
  }

  @Override
  public boolean deliver(@Nullable Object value, @Nullable Throwable failure) {
    if (failure == null) {
      completion.accept(value);
    } else {
      error.accept(failure);
    }
    return true;
  }

  /** The subscriber of one attempt. It drops whatever arrives after that attempt has timed out. */
  private final class AttemptSubscriber implements CoreSubscriber<Object> {

    private final PendingResult result;
    private final AtomicReference<@Nullable Object> value = new AtomicReference<>();
    private volatile Subscription subscription = Operators.emptySubscription();
    private volatile boolean over;

    AttemptSubscriber(PendingResult result) {
      this.result = result;
    }

    @Override
    public void onSubscribe(Subscription given) {
      subscription = given;
      result.onCancel(this::cancel);
      if (cancelled) {
        // An attempt that emits from within subscribe would otherwise never learn that the
        // subscriber has left.
        cancel();
      }
      long owed = 0;
      synchronized (PublisherChannel.this) {
        if (!over) {
          current = this;
          owed = demand;
        }
      }
      if (owed > 0) {
        request(owed);
      }
    }

    void request(long more) {
      result.watching(() -> subscription.request(more));
    }

    private void cancel() {
      leave();
      subscription.cancel();
      dropValue();
    }

    private void leave() {
      synchronized (PublisherChannel.this) {
        over = true;
        current = equals(current) ? null : current;
      }
    }

    @Override
    public void onNext(Object element) {
      if (elements == null) {
        value.set(element);
        if (over) {
          dropValue();
        }
      } else if (result.emit(element)) {
        synchronized (PublisherChannel.this) {
          // A fallback's publisher is asked only for the demand that remains.
          demand -= demand == Long.MAX_VALUE ? 0 : 1;
        }
        elements.accept(element);
      } else {
        Operators.onDiscard(element, context);
      }
    }

    /**
     * Passes a value that nobody will get to the subscriber's discard hook, which may have to
     * release it.
     */
    private void dropValue() {
      Object unwanted = value.getAndSet(null);
      if (unwanted != null) {
        result.drop(unwanted);
        Operators.onDiscard(unwanted, context);
      }
    }

    @Override
    public void onComplete() {
      settle(null);
    }

    @Override
    public void onError(Throwable failure) {
      settle(failure);
    }

    private void settle(@Nullable Throwable failure) {
      leave();
      Object held = value.getAndSet(null);
      if (!result.settle(held, failure)) {
        Operators.onDiscard(held, context);
      }
    }

    @Override
    public Context currentContext() {
      if (!result.hasTimeout()) {
        return contextOf(result);
      }
      // A cancelled source discards its late value, which we then close. It may also discard other
      // objects that are shared, so only a value of the result's type is closed.
      return Operators.enableOnDiscard(
          contextOf(result), value -> result.drop(resultType.isInstance(value) ? value : null));
    }
  }
}
