package dev.retry.spring.strategy;

import dev.retry.Retry;
import dev.retry.internal.Engine;
import dev.retry.internal.spi.Guard;
import dev.retry.spring.config.Entry;
import dev.retry.spring.config.FailureFilters;
import dev.retry.spring.config.Problems;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One name through all changes of the settings: its present version, its retry and its users. */
public final class NamedStrategy {

  /**
   * One place that calls under a name.
   *
   * @param method {@code Class.method}, or null for {@code Retries}
   * @param retryOn replaces the name's, unless it is empty
   * @param doNotRetryOn adds to the name's
   * @param stored null unless the method is durable
   */
  public record Use(
      @Nullable String method,
      List<Class<? extends Throwable>> retryOn,
      List<Class<? extends Throwable>> doNotRetryOn,
      Guard guard,
      @Nullable Stored stored) {

    /** Creates a use whose stored calls, if it is durable, go by the name of the method. */
    public Use(
        @Nullable String method,
        List<Class<? extends Throwable>> retryOn,
        List<Class<? extends Throwable>> doNotRetryOn,
        Guard guard,
        boolean durable) {
      this(
          method,
          retryOn,
          doNotRetryOn,
          guard,
          durable ? new Stored(String.valueOf(method), false) : null);
    }

    public boolean durable() {
      return stored != null;
    }

    FailureFilters filters(Entry entry) {
      return new FailureFilters(entry, durable()).withAnnotation(method, retryOn, doNotRetryOn);
    }
  }

  /**
   * What the settings need to know of a durable method.
   *
   * @param name the value of its {@code @Durable}
   * @param hasDeadline whether a {@code deadline} limits its calls
   */
  public record Stored(String name, boolean hasDeadline) {}

  private final StrategyRegistry strategies;
  private final RetryFactory factory;

  /** By all that a check looks at. A list is the key, as a record's first hash code is slow. */
  private final Map<List<?>, Use> uses = new LinkedHashMap<>();

  /**
   * By whether they are durable. Written under the lock of {@link #strategies}, as are the uses.
   */
  private final Map<Boolean, Retry> retries = new ConcurrentHashMap<>();

  private volatile ResolvedStrategy version;

  NamedStrategy(StrategyRegistry strategies, RetryFactory factory, ResolvedStrategy first) {
    this.strategies = strategies;
    this.factory = factory;
    this.version = first;
  }

  public String name() {
    return version.name();
  }

  public ResolvedStrategy version() {
    return version;
  }

  public Entry entry() {
    return version.entry();
  }

  /** The engine of its calls that are not stored; null until the application has started. */
  public @Nullable Engine engine() {
    Retry retry = retries.get(false);
    return retry == null ? null : Engine.of(retry);
  }

  /** Null if anything is wrong. Each later change of the settings is checked against this use. */
  public @Nullable Retry retryFor(Use use, Problems problems) {
    UserBeans.Parts parts = strategies.parts();
    synchronized (strategies.lock()) {
      Problems found = strategies.problems();
      version.check(use, found);
      problems.addAll(found);
      if (!found.isEmpty()) {
        return null;
      }
      Retry retry = retries.get(use.durable());
      if (retry == null) {
        retry = Engine.of(factory.create(version, use.durable(), parts)).replaceable();
        retries.put(use.durable(), retry);
      }
      if (uses.putIfAbsent(
              Arrays.asList(use.method(), use.retryOn(), use.doNotRetryOn(), use.durable()), use)
          == null) {
        strategies.usesChanged();
      }
      return factory.place(name(), retry, use);
    }
  }

  Collection<Use> uses() {
    return uses.values();
  }

  void check(ResolvedStrategy next, Problems problems) {
    new CaseRules(next, problems).check();
    if (next.hasEntry() && (uses.isEmpty() || !uses().stream().allMatch(Use::durable))) {
      next.checkLimit(problems);
    }
    for (Use use : uses()) {
      next.check(use, problems);
    }
  }

  /** Does all that can fail, and returns the step that puts the version in force. */
  Runnable prepare(ResolvedStrategy next, UserBeans.Parts parts) {
    Retry plain = factory.create(next, false, parts);
    Retry durable = retries.containsKey(true) ? factory.create(next, true, parts) : null;
    return () -> {
      version = next;
      replace(false, plain);
      if (durable != null) {
        replace(true, durable);
      }
    };
  }

  private void replace(boolean durable, Retry next) {
    Retry known = retries.get(durable);
    if (known == null) {
      retries.put(durable, Engine.of(next).replaceable());
    } else {
      Engine.of(known).replace(next);
    }
  }
}
