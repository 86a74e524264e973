package dev.retry.spring.strategy;

import dev.retry.Retry;
import dev.retry.internal.Engine;
import dev.retry.internal.limit.Dependencies;
import dev.retry.internal.spi.Guard;
import dev.retry.spring.config.Entry;
import dev.retry.spring.config.FailureFilters;
import dev.retry.spring.config.Problems;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One strategy name, which lasts through all changes of the settings. It holds what the name means
 * now, its retries, and the places that use it.
 */
public final class NamedStrategy {

  /**
   * One place in the application that makes calls under a name.
   *
   * @param method the method as {@code Class.method}, or null for {@code Retries}
   * @param retryOn replaces the strategy's list, unless it is empty
   * @param doNotRetryOn adds to the strategy's list
   * @param stored null unless the method is durable
   */
  public record Use(
      @Nullable String method,
      List<Class<? extends Throwable>> retryOn,
      List<Class<? extends Throwable>> doNotRetryOn,
      Guard guard,
      @Nullable Stored stored) {

    public boolean durable() {
      return stored != null;
    }

    CallKind kind() {
      if (stored == null) {
        return CallKind.WAITING;
      }
      return stored.hasDeadline() ? CallKind.STORED_WITH_DEADLINE : CallKind.STORED;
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

  /**
   * The key holds all that a check looks at. It is a list, because the first hash code of a record
   * is slow.
   */
  private final Map<List<?>, Use> uses = new LinkedHashMap<>();

  /** This map and the uses are written only under the registry's lock. */
  private final Map<CallKind, Retry> retries = new ConcurrentHashMap<>();

  private final Dependencies dependencies = new Dependencies();
  private volatile Set<CallKind> kindsInUse = Set.of();
  private volatile ResolvedStrategy resolved;

  NamedStrategy(StrategyRegistry strategies, RetryFactory factory, ResolvedStrategy first) {
    this.strategies = strategies;
    this.factory = factory;
    this.resolved = first;
  }

  public String name() {
    return resolved.name();
  }

  /** Returns what the name means under the settings that are in force now. */
  public ResolvedStrategy resolved() {
    return resolved;
  }

  public Entry entry() {
    return resolved.entry();
  }

  /** Returns the budget, circuit, places and pause of each key. All kinds of call share them. */
  public Dependencies dependencies() {
    return dependencies;
  }

  /** Returns the kinds of call that are known to use this name. */
  public Set<CallKind> kindsInUse() {
    return kindsInUse;
  }

  /**
   * Returns the engine of the calls that are not stored, or null until the application has started.
   */
  public @Nullable Engine engine() {
    Retry retry = retries.get(CallKind.WAITING);
    return retry == null ? null : Engine.of(retry);
  }

  /**
   * Returns the retry for one use, or null after adding a problem. From now on, each change of the
   * settings is checked against this use.
   */
  public @Nullable Retry retryFor(Use use, Problems problems) {
    UserBeans.Parts parts = strategies.parts();
    synchronized (strategies.lock()) {
      Problems found = strategies.problems();
      resolved.check(use, found);
      problems.addAll(found);
      if (!found.isEmpty()) {
        return null;
      }
      if (!retries.containsKey(use.kind())) {
        putInForce(Map.of(use.kind(), factory.create(resolved.appliedTo(use.kind()), parts)));
      }
      remember(use);
      return factory.copyFor(use, name(), Objects.requireNonNull(retries.get(use.kind())));
    }
  }

  private void remember(Use use) {
    String durableName = use.stored() == null ? null : use.stored().name();
    List<?> identity =
        Arrays.asList(use.method(), use.retryOn(), use.doNotRetryOn(), use.kind(), durableName);
    if (uses.putIfAbsent(identity, use) == null) {
      Set<CallKind> kinds = EnumSet.of(use.kind());
      kinds.addAll(kindsInUse);
      kindsInUse = kinds;
      strategies.logNews();
    }
  }

  Collection<Use> uses() {
    return uses.values();
  }

  /** Reports what the next settings would break for the known uses of this name. */
  void check(ResolvedStrategy next, Problems problems) {
    new CaseCheck(next, problems).check();
    for (Use use : uses()) {
      next.check(use, problems);
    }
  }

  /**
   * An entry that no method uses is probably meant for {@code Retries}, so it needs a limit too.
   */
  void checkIfUnused(ResolvedStrategy next, Problems problems) {
    if (next.hasEntry() && uses.isEmpty()) {
      next.checkLimit(problems);
    }
  }

  /** Does everything that can fail, and returns the step that puts the next settings in force. */
  Runnable prepare(ResolvedStrategy next, UserBeans.Parts parts) {
    Map<CallKind, Retry> created = new EnumMap<>(CallKind.class);
    for (CallKind kind : CallKind.values()) {
      if (kind == CallKind.WAITING || retries.containsKey(kind)) {
        created.put(kind, factory.create(next.appliedTo(kind), parts));
      }
    }
    return () -> {
      resolved = next;
      putInForce(created);
    };
  }

  private void putInForce(Map<CallKind, Retry> created) {
    // A customizer may have set the clock. It is the same for every kind of call.
    dependencies.configure(
        resolved.limits(), Engine.of(created.values().iterator().next()).clock());
    created.forEach(
        (kind, next) -> {
          Retry known = retries.get(kind);
          if (known == null) {
            retries.put(kind, Engine.of(next).replaceable(dependencies));
          } else {
            Engine.of(known).replace(next);
          }
        });
  }
}
