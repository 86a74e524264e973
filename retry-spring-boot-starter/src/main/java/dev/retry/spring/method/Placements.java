package dev.retry.spring.method;

import dev.retry.spring.Retryable;
import dev.retry.spring.config.Entry;
import dev.retry.spring.config.Settings;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.annotation.MergedAnnotation;

/** Tells which methods are retried. It makes no bean, as it is asked while beans are made. */
public final class Placements {

  /** Other libraries' annotations that retry, or that only serve one that does. */
  public static final List<String> OTHER_RETRIES =
      List.of(
          "org.springframework.retry.annotation.Retryable",
          "org.springframework.retry.annotation.Recover",
          "org.springframework.resilience.annotation.Retryable",
          "io.github.resilience4j.retry.annotation.Retry",
          "org.eclipse.microprofile.faulttolerance.Retry");

  private final RetryableAnnotations annotations = new RetryableAnnotations();
  private final Pointcuts pointcuts;
  private final Map<Class<?>, Map<BeanMethod, Placement>> byClass = new ConcurrentHashMap<>();

  public Placements(Settings settings, BeanFactory beans) {
    this.pointcuts = new Pointcuts(settings, beans);
  }

  public Pointcuts pointcuts() {
    return pointcuts;
  }

  /** The classes seen so far that have one of the {@link #OTHER_RETRIES}. */
  public Set<Class<?>> withOtherRetries() {
    return annotations.withOtherRetries();
  }

  /** Those of one class of bean, the ones that no proxy can reach too. */
  public Collection<Placement> in(Class<?> beanClass) {
    Map<BeanMethod, Placement> all = bySite(beanClass);
    return all.isEmpty() ? List.of() : all.values();
  }

  public @Nullable Placement of(Class<?> beanClass, Method called) {
    Map<BeanMethod, Placement> all = bySite(beanClass);
    return all.isEmpty() ? null : all.get(BeanMethod.of(beanClass, called));
  }

  private Map<BeanMethod, Placement> bySite(Class<?> beanClass) {
    Map<BeanMethod, Placement> known = byClass.get(beanClass);
    return known == null ? byClass.computeIfAbsent(beanClass, this::search) : known;
  }

  private Map<BeanMethod, Placement> search(Class<?> beanClass) {
    boolean annotated = annotations.occurIn(beanClass);
    if (!annotated && !pointcuts.mayMatch(beanClass)) {
      return Map.of();
    }
    Map<BeanMethod, Placement> found = new LinkedHashMap<>();
    List<BeanMethod> sites = BeanMethod.allOf(beanClass);
    for (BeanMethod site : sites) {
      Placement byPointcut = byPointcut(site);
      Placement placement = annotated ? byAnnotation(site, sites) : null;
      if (placement != null || byPointcut != null) {
        found.put(site, placement == null ? byPointcut : placement);
      }
    }
    return found;
  }

  private static @Nullable Placement byAnnotation(BeanMethod site, List<BeanMethod> siblings) {
    Retryable onMethod = RetryableAnnotations.onMethod(site);
    if (onMethod != null) {
      return new Placement(site, onMethod, Placement.Origin.METHOD, List.of());
    }
    Retryable onType = RetryableAnnotations.onType(site, siblings);
    return onType == null ? null : new Placement(site, onType, Placement.Origin.TYPE, List.of());
  }

  private @Nullable Placement byPointcut(BeanMethod site) {
    List<Entry> entries = pointcuts.matching(site);
    if (entries.isEmpty()) {
      return null;
    }
    Retryable naming =
        MergedAnnotation.of(Retryable.class, Map.of("strategy", entries.get(0).name()))
            .synthesize();
    return new Placement(
        site, naming, Placement.Origin.POINTCUT, entries.size() > 1 ? entries : List.of());
  }
}
