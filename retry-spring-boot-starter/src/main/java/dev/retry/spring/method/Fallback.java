package dev.retry.spring.method;

import dev.retry.RetryLimitExceededException;
import dev.retry.internal.policy.Causes;
import dev.retry.internal.policy.FailureKinds;
import dev.retry.spring.config.Problems;
import dev.retry.spring.config.Spelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;

/**
 * The overloads that may answer for one method, and the choice among them. The chosen one is called
 * on the bean itself, past all advice.
 *
 * @param on the hard stops that they answer too
 */
public record Fallback(List<FallbackMethod> overloads, List<Class<? extends Throwable>> on) {

  /** Null if the method has none, or after adding a problem. */
  static @Nullable Fallback of(Placement placement, boolean blocking, Problems problems) {
    BeanMethod site = placement.site();
    String name = placement.annotation().fallback().strip();
    List<Class<? extends Throwable>> on = List.of(placement.annotation().fallbackOn());
    if (name.isEmpty()) {
      if (!on.isEmpty()) {
        problems.add(
            site.name() + " has fallbackOn, but no fallback.",
            "Name the method that answers in fallback, or remove fallbackOn.");
      }
      return null;
    }
    List<FallbackMethod> all = FallbackMethod.allFor(site, name);
    if (all.isEmpty()) {
      reportMissing(name, site, problems);
      return null;
    }
    // One that only takes an exception, and returns something else, serves another method.
    List<FallbackMethod> meant =
        all.stream().filter(one -> one.takesArguments() || one.returnFits(site)).toList();
    var fallback = new Fallback(meant.isEmpty() ? all : meant, on);
    fallback.overloads.stream()
        .filter(fallback::isReached)
        .forEach(overload -> overload.check(site, blocking, problems));
    return fallback;
  }

  private static void reportMissing(String name, BeanMethod site, Problems problems) {
    List<String> others =
        BeanMethod.allOf(site.type()).stream()
            .filter(other -> !other.equals(site))
            .map(BeanMethod::methodName)
            .toList();
    boolean named = others.contains(name);
    problems.add(
        "%s has the fallback \"%s\", but %s."
            .formatted(
                site.name(),
                name,
                named
                    ? "no method of that name has the same parameters"
                    : "there is no other method of that name"),
        "%sDeclare %s%s(%s) in %s, with a RetryLimitExceededException as a last parameter if it needs one, or the type of failure that it answers."
            .formatted(
                named ? "" : Spelling.didYouMean(name, others),
                site.isSuspending() ? "suspend fun " : "",
                name,
                site.parameterNames(),
                BeanMethod.nameOf(site.type())));
  }

  /** Whether it can ever be chosen, whatever the settings and the cause chain. */
  private boolean isReached(FallbackMethod overload) {
    FallbackMethod first = forLimits();
    if (first != null && on.isEmpty()) {
      return overload.equals(first);
    }
    Class<? extends Throwable> type = overload.failureType();
    if (type != null
        && (on.isEmpty()
            ? FailureKinds.whyNeverRetried(type) != null
            : Error.class.isAssignableFrom(type))) {
      return false;
    }
    return overloads.stream().noneMatch(other -> alwaysBeats(other, overload));
  }

  private boolean alwaysBeats(FallbackMethod winner, FallbackMethod loser) {
    Class<?> type = loser.failureType();
    if (winner.failureType() == type) {
      return winner.takesArguments() && !loser.takesArguments();
    }
    return on.isEmpty()
        && winner.failureType() == RetryLimitExceededException.class
        && type != null
        && type.isAssignableFrom(RetryLimitExceededException.class);
  }

  /** Whether a failure of its own type can get to it, where those of these types are hard stops. */
  public boolean mayRun(FallbackMethod overload, Collection<Class<? extends Throwable>> stops) {
    Class<? extends Throwable> type = overload.failureType();
    boolean meetsLimit =
        type == null
            || overload.takes(RetryLimitExceededException.class)
            || (FailureKinds.whyNeverRetried(type) == null
                && stops.stream().noneMatch(stop -> stop.isAssignableFrom(type)));
    FallbackMethod first = forLimits();
    return isReached(overload)
        && ((first == null ? meetsLimit : first.equals(overload))
            || on.stream().anyMatch(overload::takes));
  }

  /** Whether an overload's last parameter, or {@code fallbackOn}, has exactly this type. */
  boolean names(Class<?> type) {
    return on.contains(type) || overloads.stream().anyMatch(one -> one.failureType() == type);
  }

  private @Nullable FallbackMethod forLimits() {
    return overloads.stream()
        .filter(FallbackMethod::isForLimits)
        .max(Comparator.comparing(overload -> overload.failureType() != null))
        .orElse(null);
  }

  /**
   * Null if none fits.
   *
   * @param limit null after a hard stop
   */
  @Nullable Choice choose(
      @Nullable RetryLimitExceededException limit, @Nullable Throwable failure) {
    FallbackMethod first = limit == null ? null : forLimits();
    if (first != null) {
      return new Choice(first, first.failureType() == null ? null : limit);
    }
    if (limit == null && (failure == null || !answersHardStop(failure))) {
      return null;
    }
    List<Choice> fitting = new ArrayList<>();
    for (FallbackMethod overload : overloads) {
      Class<?> type = overload.failureType();
      Throwable argument = type == null ? null : argument(type, limit, failure);
      if (type == null || argument != null) {
        fitting.add(new Choice(overload, argument));
      }
    }
    // Of unrelated types, the one that matches further out in the chain of causes is the nearer.
    return fitting.stream()
        .filter(choice -> fitting.stream().noneMatch(other -> other.isNarrowerThan(choice)))
        .min(
            Comparator.<Choice>comparingInt(choice -> depth(choice.argument(), failure))
                .thenComparing(choice -> !choice.overload().takesArguments()))
        .orElse(null);
  }

  private boolean answersHardStop(Throwable failure) {
    return FailureKinds.matches(failure, on)
        && !Causes.any(failure, Error.class::isInstance)
        && !FailureKinds.cancels(failure);
  }

  private static @Nullable Throwable argument(
      Class<?> type, @Nullable RetryLimitExceededException limit, @Nullable Throwable failure) {
    boolean wantsLimit =
        failure == null || RetryLimitExceededException.class.isAssignableFrom(type);
    return wantsLimit && type.isInstance(limit) ? limit : Causes.first(failure, type::isInstance);
  }

  /** The limit, which is no link of the chain, comes after all that are. */
  @SuppressWarnings("ReferenceEquality")
  private static int depth(@Nullable Throwable argument, @Nullable Throwable failure) {
    var passed = new AtomicInteger();
    var unused = Causes.first(failure, link -> link == argument || passed.incrementAndGet() < 0);
    return passed.get();
  }

  /** An overload, and what it gets for its last parameter if it has one for the failure. */
  record Choice(FallbackMethod overload, @Nullable Throwable argument) {

    private Class<?> type() {
      return Objects.requireNonNullElse(overload.failureType(), Object.class);
    }

    private boolean isNarrowerThan(Choice other) {
      return type() != other.type() && other.type().isAssignableFrom(type());
    }

    @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
      List<@Nullable Object> arguments = new ArrayList<>(Arrays.asList(invocation.getArguments()));
      // A suspending function's continuation stays the last.
      List<@Nullable Object> written =
          arguments.subList(0, arguments.size() - (overload.site().isSuspending() ? 1 : 0));
      if (!overload.takesArguments()) {
        written.clear();
      }
      if (argument != null) {
        written.add(argument);
      }
      return AopUtils.invokeJoinpointUsingReflection(
          invocation.getThis(), overload.site().method(), arguments.toArray());
    }
  }
}
