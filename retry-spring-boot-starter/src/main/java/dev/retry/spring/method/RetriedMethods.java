package dev.retry.spring.method;

import dev.retry.Retry;
import dev.retry.spring.Retryable;
import dev.retry.spring.config.Problems;
import dev.retry.spring.strategy.NamedStrategy;
import dev.retry.spring.strategy.StrategyRegistry;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.env.Environment;

/**
 * Builds each {@link RetriedMethod} once. Most are built at start-up, and a method that is called
 * earlier is built at that call.
 */
public final class RetriedMethods {

  private final RetryDeclarations placements;
  private final StrategyRegistry strategies;
  private final GuardFactory guards;
  private final ReturnAdapter.Finder adapters;
  private final Environment environment;
  private final BeanFactory beans;

  private final Map<BeanMethod, RetriedMethod> byMethod = new ConcurrentHashMap<>();

  /** The finder must return an adapter for every method. */
  public RetriedMethods(
      RetryDeclarations placements,
      StrategyRegistry strategies,
      GuardFactory guards,
      ReturnAdapter.Finder adapters,
      Environment environment,
      BeanFactory beans) {
    this.placements = placements;
    this.strategies = strategies;
    this.guards = guards;
    this.adapters = adapters;
    this.environment = environment;
    this.beans = beans;
  }

  /** Returns null if this method of a bean is not retried. */
  public @Nullable RetriedMethod find(Class<?> targetClass, Method called) {
    RetryDeclaration placement = placements.of(targetClass, called);
    if (placement == null) {
      return null;
    }
    var problems = new Problems();
    RetriedMethod method = prepare(placement, problems);
    problems.throwIfAny();
    return method;
  }

  /** Returns null only after adding a problem. */
  public @Nullable RetriedMethod prepare(RetryDeclaration placement, Problems problems) {
    BeanMethod beanMethod = placement.beanMethod();
    // No lock is held while beans are fetched, because making a bean may run a retried method.
    RetriedMethod created = byMethod.containsKey(beanMethod) ? null : create(placement, problems);
    if (created != null) {
      byMethod.putIfAbsent(beanMethod, created);
    }
    return byMethod.get(beanMethod);
  }

  public Collection<RetriedMethod> all() {
    return Collections.unmodifiableCollection(byMethod.values());
  }

  private @Nullable RetriedMethod create(RetryDeclaration placement, Problems report) {
    BeanMethod beanMethod = placement.beanMethod();
    Retryable annotation = placement.annotation();
    Problems problems = strategies.problems();
    ReturnAdapter adapter = Objects.requireNonNull(adapters.find(placement, problems));
    NamedStrategy named = strategy(beanMethod, annotation.strategy(), problems);
    ArgumentExpression key =
        ArgumentExpression.parse("key", annotation.key(), beanMethod, beans, problems);
    if (key != null) {
      key.warnIfNeverText();
    }
    UntilCondition until =
        annotation.until().isBlank()
            ? null
            : UntilCondition.parse(
                annotation.until(), beanMethod, adapter.result(beanMethod), problems);
    FallbackOverloads fallback = FallbackOverloads.of(placement, adapter.isBlocking(), problems);
    var use =
        new NamedStrategy.Use(
            beanMethod.name(),
            List.of(annotation.retryOn()),
            List.of(annotation.doNotRetryOn()),
            guards.forMethod(beanMethod),
            adapter.stored(beanMethod));
    Retry retry = named == null ? null : named.retryFor(use, problems);
    report.addAll(problems);
    return named == null || retry == null || !problems.isEmpty()
        ? null
        : new RetriedMethod(placement, named, retry, adapter, key, until, fallback);
  }

  private @Nullable NamedStrategy strategy(
      BeanMethod beanMethod, String written, Problems problems) {
    String start = beanMethod.name() + " uses the strategy \"";
    String name;
    try {
      name = environment.resolveRequiredPlaceholders(written).strip();
    } catch (IllegalArgumentException unresolved) {
      problems.add(
          start + written + "\", but a placeholder in that has no value.",
          "Set the property, or give a default as in ${name:default}.");
      return null;
    }
    NamedStrategy named = strategies.find(name);
    if (named == null) {
      problems.add(start + name + "\", which does not exist.", strategies.cureForUnknown(name));
    }
    return named;
  }
}
