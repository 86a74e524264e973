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
 * The overloads that may answer for one retried method, and the choice among them. The chosen
 * overload is called on the bean itself, so no advice applies to it.
 *
 * @param on the types in {@code fallbackOn}: hard stops that the overloads answer as well as limits
 */
public record FallbackOverloads(
    List<FallbackMethod> overloads, List<Class<? extends Throwable>> on) {

  /** Returns null if the method has no fallback, or after adding a problem. */
  static @Nullable FallbackOverloads of(
      RetryDeclaration placement, boolean blocking, Problems problems) {
    BeanMethod beanMethod = placement.beanMethod();
    String name = placement.annotation().fallback().strip();
    List<Class<? extends Throwable>> on = List.of(placement.annotation().fallbackOn());
    if (name.isEmpty()) {
      if (!on.isEmpty()) {
        problems.add(
            beanMethod.name() + " has fallbackOn, but no fallback.",
            "Name the method that answers in fallback, or remove fallbackOn.");
      }
      return null;
    }
    List<FallbackMethod> all = FallbackMethod.allFor(beanMethod, name);
    if (all.isEmpty()) {
      reportMissing(name, beanMethod, problems);
      return null;
    }
    // An overload that takes only an exception and has another return type is meant for another
    // method.
    List<FallbackMethod> meant =
        all.stream().filter(one -> one.takesArguments() || one.returnFits(beanMethod)).toList();
    var fallback = new FallbackOverloads(meant.isEmpty() ? all : meant, on);
    fallback.overloads.stream()
        .filter(fallback::isReached)
        .forEach(overload -> overload.check(beanMethod, blocking, problems));
    return fallback;
  }

  private static void reportMissing(String name, BeanMethod beanMethod, Problems problems) {
    List<String> others =
        BeanMethod.allOf(beanMethod.type()).stream()
            .filter(other -> !other.equals(beanMethod))
            .map(BeanMethod::methodName)
            .toList();
    boolean named = others.contains(name);
    problems.add(
        "%s has the fallback \"%s\", but %s."
            .formatted(
                beanMethod.name(),
                name,
                named
                    ? "no method of that name has the same parameters"
                    : "there is no other method of that name"),
        "%sDeclare %s%s(%s) in %s, with a RetryLimitExceededException as a last parameter if it needs one, or the type of failure that it answers."
            .formatted(
                named ? "" : Spelling.didYouMean(name, others),
                beanMethod.isSuspending() ? "suspend fun " : "",
                name,
                beanMethod.parameterNames(),
                BeanMethod.nameOf(beanMethod.type())));
  }

  /** Whether there are any settings and any chain of causes for which this overload is chosen. */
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

  /**
   * Whether a failure of the overload's own type can lead to it.
   *
   * @param stops the types that the settings make hard stops
   */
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
   * Chooses the overload for a call that has ended. Returns null if none fits.
   *
   * @param limit the limit that ended the call, or null after a hard stop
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
    // Among unrelated types, the one that matches further out in the chain of causes wins.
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

  /**
   * Counts the links of the chain before the argument. The limit is no link, so it ranks after all
   * of them.
   */
  @SuppressWarnings("ReferenceEquality")
  private static int depth(@Nullable Throwable argument, @Nullable Throwable failure) {
    var passed = new AtomicInteger();
    var unused = Causes.first(failure, link -> link == argument || passed.incrementAndGet() < 0);
    return passed.get();
  }

  /** The chosen overload, and the exception that it gets if its last parameter takes one. */
  record Choice(FallbackMethod overload, @Nullable Throwable argument) {

    private Class<?> type() {
      return Objects.requireNonNullElse(overload.failureType(), Object.class);
    }

    private boolean isNarrowerThan(Choice other) {
      return type() != other.type() && other.type().isAssignableFrom(type());
    }

    @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
      List<@Nullable Object> arguments = new ArrayList<>(Arrays.asList(invocation.getArguments()));
      // A suspending function's continuation must remain the last argument.
      List<@Nullable Object> written =
          arguments.subList(0, arguments.size() - (overload.beanMethod().isSuspending() ? 1 : 0));
      if (!overload.takesArguments()) {
        written.clear();
      }
      if (argument != null) {
        written.add(argument);
      }
      return AopUtils.invokeJoinpointUsingReflection(
          invocation.getThis(), overload.beanMethod().method(), arguments.toArray());
    }
  }
}
