package dev.retry;

import dev.retry.internal.Clock;
import dev.retry.internal.Engine;
import dev.retry.internal.policy.Decision;
import dev.retry.internal.policy.Host;
import dev.retry.internal.spi.AsyncCall;
import dev.retry.internal.spi.AttemptCounts;
import dev.retry.internal.spi.CallerContext;
import dev.retry.internal.spi.Channel;
import dev.retry.internal.spi.Guard;
import dev.retry.internal.spi.Invoker;
import dev.retry.internal.spi.Progress;
import dev.retry.internal.spi.Step;
import dev.retry.internal.time.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where a {@link Retry} gets its current {@link Policy}. A copy of a replaceable retry keeps its
 * edits, and applies them again when the original has changed.
 */
final class Source implements Engine {

  /** The defaults, for a strategy that is called without a {@link Retry}. */
  static final Source PLAIN = of(Strategy.never());

  /** Its final fields make it safe to share without a second volatile read. */
  private record Copy(Policy original, Policy edited) {}

  private final @Nullable AtomicReference<Policy> replaceable;
  private final List<Consumer<Policy>> edits;
  private final Policy first;
  private Copy copy;

  private Source(
      @Nullable AtomicReference<Policy> replaceable, Policy from, List<Consumer<Policy>> edits) {
    this.replaceable = replaceable;
    this.edits = replaceable == null ? List.of() : edits;
    this.first = edits.isEmpty() ? from : from.edited(edits);
    this.copy = new Copy(from, first);
  }

  static Source of(Strategy strategy) {
    return new Source(null, new Policy(strategy), List.of());
  }

  Policy current() {
    if (replaceable == null) {
      return first;
    }
    Policy original = Objects.requireNonNull(replaceable.get());
    Copy known = copy;
    return known != null && known.original == original ? known.edited : follow(original);
  }

  private Policy follow(Policy original) {
    Policy edited = original.edited(edits);
    copy = new Copy(original, edited);
    return edited;
  }

  boolean isReplaceable() {
    return replaceable != null;
  }

  Source edited(List<Consumer<Policy>> more) {
    return replaceable == null
        ? new Source(null, first, more)
        : new Source(
            replaceable,
            Objects.requireNonNull(replaceable.get()),
            Policy.join(edits, List.copyOf(more)));
  }

  Retry with(Consumer<Policy> edit) {
    return new Retry(edited(List.of(edit)));
  }

  @Override
  public <A> @Nullable Object call(Invoker<A> invoker, A operation) {
    return BlockingLoop.call(this, null, invoker, operation, invoker.accepted());
  }

  @Override
  public <A> CompletableFuture<?> callAsync(Invoker<A> invoker, A operation) {
    return RetryFuture.start(this, invoker, operation);
  }

  @Override
  public <A> AsyncCall prepare(
      Invoker<A> invoker, A operation, Channel channel, CallerContext context) {
    return new AsyncLoop<>(this, invoker, operation, channel, context);
  }

  @Override
  public <A> Step step(Invoker<A> invoker, A operation, Progress progress) {
    return new StoredCall<>(this, invoker, operation, progress).step();
  }

  @Override
  public <A> Step lost(Invoker<A> invoker, A operation, Progress progress, Throwable why) {
    return new StoredCall<>(this, invoker, operation, progress).lost(why);
  }

  @Override
  public Decision decide(AttemptCounts before, Duration elapsed, @Nullable Throwable failure) {
    return Decider.decide(current(), before, Durations.nanos(elapsed), failure);
  }

  @Override
  public Clock clock() {
    return current().clock;
  }

  @Override
  public OptionalDouble tokens() {
    Policy policy = current();
    return policy.budget == null
        ? OptionalDouble.empty()
        : OptionalDouble.of(policy.budget.tokens(policy.clock));
  }

  @Override
  public @Nullable CircuitBreaker breaker() {
    return current().breaker;
  }

  @Override
  public Retry hostedBy(Host host) {
    return with(
        policy -> {
          policy.host = host;
          policy.off = host.isOff();
          policy.hostRetryOn = host.retryOn();
        });
  }

  @Override
  public Retry placed(
      @Nullable String method, List<Class<? extends Throwable>> retryOn, Guard guard) {
    var warned = new AtomicBoolean();
    return with(
        policy -> {
          policy.method = method;
          policy.guard = guard;
          policy.warnedOfInterrupt = warned;
          if (!retryOn.isEmpty()) {
            policy.hostRetryOn = retryOn;
          }
        });
  }

  @Override
  public Retry replaceable() {
    Policy policy = current();
    return new Retry(new Source(new AtomicReference<>(policy), policy, List.of()));
  }

  @Override
  public void replace(Retry next) {
    Objects.requireNonNull(replaceable).set(((Source) Engine.of(next)).current());
  }
}
