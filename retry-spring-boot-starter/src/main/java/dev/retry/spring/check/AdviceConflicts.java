package dev.retry.spring.check;

import dev.retry.RetryCancelledException;
import dev.retry.internal.spi.AfterCommit;
import dev.retry.spring.config.Entry;
import dev.retry.spring.config.FailureFilters;
import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Settings;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.FallbackMethod;
import dev.retry.spring.method.FallbackOverloads;
import dev.retry.spring.method.RetriedMethod;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.cache.interceptor.BeanFactoryCacheOperationSourceAdvisor;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.util.ClassUtils;

/** Warns where a method's retry and its other advice or settings silently defeat each other. */
final class AdviceConflicts {

  /** Matches the names of annotations that work only through a proxy. */
  private static final String ADVICE =
      "(org\\.springframework\\.(cache|resilience|retry|security\\.access(\\.prepost)?)(\\.annotation)?"
          + "|io\\.github\\.resilience4j\\.\\w+\\.annotation)\\.\\w+"
          + "|.*\\.(Async|CacheResult|Counted|Durable|Observed|Retryable|RolesAllowed|Timed|Transactional)";

  private final Predicate<BeanMethod> transactional;
  private final Predicate<BeanMethod> writing;
  private final OtherLibraries others;

  AdviceConflicts(
      Predicate<BeanMethod> transactional, Predicate<BeanMethod> writing, OtherLibraries others) {
    this.others = others;
    this.transactional = transactional;
    this.writing = writing;
  }

  /** Checks all retried methods of one class together, because they may share fallbacks. */
  void warn(List<RetriedMethod> methods) {
    Map<BeanMethod, Boolean> reached = new LinkedHashMap<>();
    for (RetriedMethod method : methods) {
      if (method.accepted() != null) {
        warnOfUntil(method.beanMethod(), method.strategy().entry());
      }
      FallbackOverloads fallback = method.fallback();
      if (fallback != null) {
        warnOfIdleTypes(method.beanMethod(), fallback);
        var stops = new ArrayList<>(List.of(method.placement().annotation().doNotRetryOn()));
        stops.addAll(new FailureFilters(method.strategy().entry()).doNotRetryOn().keySet());
        // An overload that this method never reaches may be meant for another method that names the
        // same fallback.
        for (FallbackMethod one : fallback.overloads()) {
          reached.merge(one.beanMethod(), fallback.mayRun(one, stops), Boolean::logicalOr);
        }
      }
    }
    reached.forEach(this::warnOfFallback);
    warnOfMisfits(reached.keySet(), methods);
  }

  /**
   * Warns of an overload that takes a failure, and so was meant as a fallback, but that neither we
   * nor another library would call.
   */
  private static void warnOfMisfits(Set<BeanMethod> fallbacks, List<RetriedMethod> methods) {
    if (fallbacks.isEmpty()) {
      return;
    }
    List<BeanMethod> all = BeanMethod.allOf(fallbacks.iterator().next().type());
    for (BeanMethod beanMethod : all) {
      if (!fallbacks.contains(beanMethod)
          && fallbacks.stream().anyMatch(one -> one.methodName().equals(beanMethod.methodName()))
          && beanMethod.parameters().stream().anyMatch(Throwable.class::isAssignableFrom)
          && methods.stream().noneMatch(method -> method.beanMethod().equals(beanMethod))
          && all.stream().noneMatch(other -> OtherLibraries.fallsBackOn(other, beanMethod))) {
        Logs.RETRY.warn(
            nameOf(beanMethod)
                + " can never run, as it fits no method that names it. Give it that method's return"
                + " type, and its parameters or none, with the failure last.");
      }
    }
  }

  private static String nameOf(BeanMethod fallback) {
    return "The fallback " + fallback.name() + "(" + fallback.parameterNames() + ")";
  }

  private void warnOfUntil(BeanMethod beanMethod, Entry entry) {
    if (entry.values().afterCommit() != AfterCommit.RETRY && writing.test(beanMethod)) {
      Logs.RETRY.warn(
          beanMethod.name()
              + " has until and a read-write transaction, so each attempt whose result is rejected"
              + " commits its writes. Make the transaction readOnly, or if the work is idempotent"
              + " set after-commit: retry.");
    }
    if (cachesEverything(beanMethod)
        && !others.isOutside(BeanFactoryCacheOperationSourceAdvisor.class.getName())) {
      Logs.RETRY.warn(
          beanMethod.name()
              + " has until and @Cacheable, so a rejected result is cached and every later attempt"
              + " gets it again. Give @Cacheable an unless that is the opposite of until.");
    }
    warnIfInherited(beanMethod, entry, "budget", entry.values().budget());
    warnIfInherited(beanMethod, entry, "circuit-breaker", entry.values().circuitBreaker());
  }

  private static boolean cachesEverything(BeanMethod beanMethod) {
    MergedAnnotation<?> group = beanMethod.annotation(Caching.class.getName());
    return Stream.concat(
            Stream.ofNullable(beanMethod.annotation(Cacheable.class.getName())),
            group == null
                ? Stream.empty()
                : Stream.of(group.getAnnotationArray("cacheable", Cacheable.class)))
        .anyMatch(cacheable -> cacheable.getString("unless").isBlank());
  }

  private static void warnIfInherited(
      BeanMethod beanMethod, Entry entry, String key, @Nullable Object value) {
    boolean bare = entry.name().equals(Settings.DEFAULT);
    if (value != null && (bare || entry.own(key) == null)) {
      Logs.RETRY.warn(
          "%s has until and inherits %s. Each rejected result counts as a failure there, so polling can end early. %s"
              .formatted(
                  beanMethod.name(),
                  entry.place(key),
                  bare
                      ? "Give the method a strategy of its own with " + key + ": none."
                      : "Set "
                          + entry.property(key)
                          + ": none, or give it a value of its own if you want one."));
    }
  }

  private static void warnOfIdleTypes(BeanMethod beanMethod, FallbackOverloads fallback) {
    for (Class<? extends Throwable> type : fallback.on()) {
      if (Error.class.isAssignableFrom(type)
          || InterruptedException.class.isAssignableFrom(type)
          || CancellationException.class.isAssignableFrom(type)
          || type == RetryCancelledException.class) {
        Logs.RETRY.warn(
            "fallbackOn on %s names %s, but a fallback never answers an Error or a cancellation. Remove it."
                .formatted(beanMethod.name(), type.getName()));
      } else if (fallback.overloads().stream().noneMatch(one -> one.takes(type))) {
        Logs.RETRY.warn(
            "fallbackOn on %s names %s, but its fallback only takes a limit or other types, and a hard stop is not a limit. Add an overload whose last parameter is that type."
                .formatted(beanMethod.name(), type.getName()));
      }
    }
  }

  private void warnOfFallback(BeanMethod fallback, boolean reached) {
    String name = nameOf(fallback);
    if (!reached) {
      Logs.RETRY.warn(
          name
              + " can never run for a failure of its own type: another overload comes first, or it is"
              + " a hard stop that fallbackOn does not name. At a limit those with the method's own"
              + " parameters, with or without a RetryLimitExceededException, come before any for a"
              + " type. Remove one, or name its type in fallbackOn.");
      return;
    }
    // A class's @Transactional is not meant for a private method, since no proxy could reach that.
    List<String> advice =
        fallback
            .methodAnnotations()
            .map(found -> found.getType().getName())
            .filter(type -> type.matches(ADVICE))
            .map(type -> "@" + ClassUtils.getShortName(type))
            .distinct()
            .toList();
    if (advice.isEmpty() && !fallback.has(Modifier::isPrivate) && transactional.test(fallback)) {
      advice = List.of("@Transactional");
    }
    if (!advice.isEmpty()) {
      Logs.RETRY.warn(
          name
              + " has "
              + String.join(" and ", advice)
              + ", which does not apply: a fallback is called on the bean itself, past its proxy."
              + " Have it call another bean that has the annotation.");
    }
  }
}
