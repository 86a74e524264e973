package dev.retry.spring.method;

import dev.retry.Attempt;
import dev.retry.Retry;
import dev.retry.RetryLimitExceededException;
import dev.retry.internal.Engine;
import dev.retry.internal.spi.Invoker;
import dev.retry.spring.strategy.NamedStrategy;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;

/**
 * One method with all that its calls need: its engine, key, condition and fallback. The core calls
 * it to make an attempt. All threads share it.
 */
public final class RetriedMethod implements Invoker<ProxyMethodInvocation> {

  private final RetryDeclaration placement;
  private final NamedStrategy strategy;
  private final Engine engine;
  private final ReturnAdapter adapter;
  private final @Nullable ArgumentExpression key;
  private final @Nullable UntilCondition until;
  private final @Nullable FallbackOverloads fallback;

  /** Makes the attempts of a blocking or durable method. It is null for every other method. */
  private final @Nullable TargetCall blocking;

  RetriedMethod(
      RetryDeclaration placement,
      NamedStrategy strategy,
      Retry retry,
      ReturnAdapter adapter,
      @Nullable ArgumentExpression key,
      @Nullable UntilCondition until,
      @Nullable FallbackOverloads fallback) {
    this.placement = placement;
    this.strategy = strategy;
    this.engine = Engine.of(retry);
    this.adapter = adapter;
    this.key = key;
    this.until = until;
    this.fallback = fallback;
    this.blocking =
        adapter.isBlocking() || adapter.isDurable()
            ? new TargetCall(placement.beanMethod().method())
            : null;
  }

  @Override
  public @Nullable Object attempt(ProxyMethodInvocation invocation, @Nullable Attempt attempt)
      throws Throwable {
    return blocking != null
        ? blocking.attempt(invocation)
        : adapter.adapt(adapter.proceed(invocation));
  }

  @Override
  public @Nullable Predicate<@Nullable Object> accepted() {
    return until;
  }

  @Override
  public boolean hasFallback() {
    return fallback != null;
  }

  @Override
  public @Nullable Recovery recovery(
      ProxyMethodInvocation invocation,
      @Nullable RetryLimitExceededException limit,
      @Nullable Throwable failure) {
    FallbackOverloads.Choice chosen = fallback == null ? null : fallback.choose(limit, failure);
    if (chosen == null) {
      return null;
    }
    return new Recovery() {
      @Override
      public @Nullable Object recover() throws Throwable {
        return adapter.adapt(chosen.invoke(invocation));
      }

      @Override
      public boolean getsLimit() {
        return chosen.argument() instanceof RetryLimitExceededException;
      }
    };
  }

  /**
   * Evaluates the annotation's key for one call. Returns null if the call has no key.
   *
   * @throws IllegalStateException if the expression throws, or its value cannot be a key
   */
  @Override
  public @Nullable String key(ProxyMethodInvocation invocation) {
    return key == null ? null : key.text(invocation);
  }

  /**
   * Rebuilds a failure that happened in another process, well enough for {@link #recovery} to
   * choose a fallback by it. Returns null if the method has no fallback, or if there are no names.
   *
   * @param classNames the classes of the failure and of its causes, the outermost first
   */
  public @Nullable Throwable standInFor(List<String> classNames) {
    return fallback == null
        ? null
        : new FailureStandIn(beanMethod().type().getClassLoader(), fallback::names).of(classNames);
  }

  public RetryDeclaration placement() {
    return placement;
  }

  public BeanMethod beanMethod() {
    return placement.beanMethod();
  }

  public NamedStrategy strategy() {
    return strategy;
  }

  public Engine engine() {
    return engine;
  }

  public @Nullable FallbackOverloads fallback() {
    return fallback;
  }

  ReturnAdapter adapter() {
    return adapter;
  }
}
