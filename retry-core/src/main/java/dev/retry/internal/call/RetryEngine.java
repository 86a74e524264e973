package dev.retry.internal.call;

import dev.retry.Retry;
import dev.retry.Strategy;
import dev.retry.internal.ApiAccess;
import dev.retry.internal.Clock;
import dev.retry.internal.Engine;
import dev.retry.internal.limit.Circuit;
import dev.retry.internal.limit.Dependencies;
import dev.retry.internal.limit.Dependency;
import dev.retry.internal.limit.Hold;
import dev.retry.internal.limit.Readiness;
import dev.retry.internal.limit.TokenBucket;
import dev.retry.internal.policy.Decider;
import dev.retry.internal.policy.Decision;
import dev.retry.internal.policy.Policy;
import dev.retry.internal.spi.AsyncCall;
import dev.retry.internal.spi.AttemptCounts;
import dev.retry.internal.spi.CallerContext;
import dev.retry.internal.spi.Channel;
import dev.retry.internal.spi.Invoker;
import dev.retry.internal.spi.StepResult;
import dev.retry.internal.spi.StoredCallProgress;
import dev.retry.internal.time.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The inside of a {@link Retry}. It holds the current {@link Policy} and the strategy's {@link
 * Dependencies}, and starts the right loop for each kind of call.
 *
 * <p>A starter can replace the policy while calls run. A copy of such a retry keeps its own edits,
 * and applies them again whenever the original has changed.
 */
public final class RetryEngine implements Engine {

  /** The default settings, for a strategy that is called without a {@link Retry}. */
  public static final RetryEngine PLAIN = of(Strategy.never());

  /**
   * A policy from the starter, and that policy with this engine's edits applied. The fields are
   * final, so {@link #copy} need not be volatile.
   */
  private record Copy(Policy original, Policy edited) {}

  private final @Nullable AtomicReference<Policy> replaceable;
  private final List<Consumer<Policy>> edits;
  private final Policy first;
  private Copy copy;

  /** Null in plain Java, where only a budget or breaker that the builder was given limits calls. */
  final @Nullable Dependencies dependencies;

  private final @Nullable String key;

  /** Whether no setting, now or later, concerns a first attempt that succeeds. */
  final boolean ignoresFirstSuccess;

  private RetryEngine(
      @Nullable AtomicReference<Policy> replaceable,
      List<Consumer<Policy>> edits,
      Copy copy,
      @Nullable Dependencies dependencies,
      @Nullable String key) {
    this.replaceable = replaceable;
    this.edits = edits;
    this.first = copy.edited;
    this.copy = copy;
    this.dependencies = dependencies;
    this.key = key;
    this.ignoresFirstSuccess = replaceable == null && key == null && first.ignoresFirstSuccess();
  }

  public static RetryEngine of(Strategy strategy) {
    var policy = new Policy(strategy);
    return new RetryEngine(null, List.of(), new Copy(policy, policy), null, null);
  }

  public Policy current() {
    return replaceable == null ? first : currentCopy(replaceable).edited;
  }

  private Copy currentCopy(AtomicReference<Policy> originals) {
    Policy original = Objects.requireNonNull(originals.get());
    Copy known = copy;
    if (known == null || known.original != original) {
      known = new Copy(original, original.edited(edits));
      copy = known;
    }
    return known;
  }

  boolean isReplaceable() {
    return replaceable != null;
  }

  /** The key of one call: the one that this retry was made for, or else that of the operation. */
  <A> @Nullable String keyOf(Invoker<A> invoker, A operation) {
    return key != null ? key : invoker.key(operation);
  }

  /** A copy with more edits of the settings. */
  public RetryEngine edited(List<Consumer<Policy>> more) {
    Policy from = replaceable == null ? first : Objects.requireNonNull(replaceable.get());
    List<Consumer<Policy>> all = replaceable == null ? more : Policy.join(edits, List.copyOf(more));
    var edited = new Copy(from, all.isEmpty() ? from : from.edited(all));
    return new RetryEngine(
        replaceable, replaceable == null ? List.of() : all, edited, dependencies, key);
  }

  @Override
  public Retry with(Consumer<Policy> edit) {
    return ApiAccess.get().retry(edited(List.of(edit)));
  }

  @Override
  public Retry forKey(@Nullable String newKey) {
    Copy now = replaceable == null ? copy : currentCopy(replaceable);
    return ApiAccess.get().retry(new RetryEngine(replaceable, edits, now, dependencies, newKey));
  }

  @Override
  public Retry replaceable(Dependencies limiting) {
    Policy policy = current();
    var engine =
        new RetryEngine(
            new AtomicReference<>(policy), List.of(), new Copy(policy, policy), limiting, key);
    return ApiAccess.get().retry(engine);
  }

  @Override
  public void replace(Retry next) {
    Objects.requireNonNull(replaceable).set(((RetryEngine) Engine.of(next)).current());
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
  public Readiness readiness(@Nullable String storedKey, Runnable onChange) {
    return ApplicableLimits.readiness(current(), dependencies, storedKey, onChange);
  }

  @Override
  public void giveBackKeptPlace(@Nullable String storedKey) {
    if (dependencies != null) {
      Dependency dependency = dependencies.retain(storedKey);
      dependency.places().giveBackKeptPlace();
      dependency.release();
    }
  }

  @Override
  public @Nullable Hold holdOf(@Nullable String storedKey, boolean isRetry) {
    Readiness ready = ApplicableLimits.readiness(current(), dependencies, storedKey, null);
    return ready.firstAttempts() == 0 || (isRetry && ready.retries() == 0) ? ready.hold() : null;
  }

  @Override
  public <A> StepResult step(Invoker<A> invoker, A operation, StoredCallProgress progress) {
    return new StoredCall<>(this, invoker, operation, progress).step();
  }

  @Override
  public <A> StepResult lost(
      Invoker<A> invoker, A operation, StoredCallProgress progress, Throwable why) {
    return new StoredCall<>(this, invoker, operation, progress).lost(why);
  }

  @Override
  public <A> StepResult expire(Invoker<A> invoker, A operation, StoredCallProgress progress) {
    return new StoredCall<>(this, invoker, operation, progress).expire();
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
    TokenBucket budget = ApplicableLimits.budgetOf(policy, withoutKey());
    return budget == null ? OptionalDouble.empty() : OptionalDouble.of(budget.tokens(policy.clock));
  }

  @Override
  public @Nullable Circuit breaker() {
    return ApplicableLimits.circuitOf(current(), withoutKey());
  }

  @Nullable Dependency withoutKey() {
    return dependencies == null ? null : dependencies.withoutKey();
  }
}
