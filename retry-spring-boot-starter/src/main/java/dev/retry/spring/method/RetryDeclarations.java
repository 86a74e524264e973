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

/**
 * Finds out which methods are retried. It never makes a bean, because Spring asks it while making
 * beans.
 */
public final class RetryDeclarations {

  /** The annotations with which other libraries retry a method or name its fallback. */
  public static final List<String> OTHER_RETRIES =
      List.of(
          "org.springframework.retry.annotation.Retryable",
          "org.springframework.retry.annotation.Recover",
          "org.springframework.resilience.annotation.Retryable",
          "io.github.resilience4j.retry.annotation.Retry",
          "org.eclipse.microprofile.faulttolerance.Retry");

  private final RetryableAnnotations annotations = new RetryableAnnotations();
  private final EntryPointcuts pointcuts;
  private final Map<Class<?>, Map<BeanMethod, RetryDeclaration>> byClass =
      new ConcurrentHashMap<>();

  public RetryDeclarations(Settings settings, BeanFactory beans) {
    this.pointcuts = new EntryPointcuts(settings, beans);
  }

  public EntryPointcuts pointcuts() {
    return pointcuts;
  }

  /** The classes seen so far that have one of the {@link #OTHER_RETRIES}. */
  public Set<Class<?>> withOtherRetries() {
    return annotations.withOtherRetries();
  }

  /** Lists the retried methods of a bean class, including those that no proxy can reach. */
  public Collection<RetryDeclaration> in(Class<?> beanClass) {
    Map<BeanMethod, RetryDeclaration> all = byMethod(beanClass);
    return all.isEmpty() ? List.of() : all.values();
  }

  public @Nullable RetryDeclaration of(Class<?> beanClass, Method called) {
    Map<BeanMethod, RetryDeclaration> all = byMethod(beanClass);
    return all.isEmpty() ? null : all.get(BeanMethod.of(beanClass, called));
  }

  private Map<BeanMethod, RetryDeclaration> byMethod(Class<?> beanClass) {
    Map<BeanMethod, RetryDeclaration> known = byClass.get(beanClass);
    return known == null ? byClass.computeIfAbsent(beanClass, this::search) : known;
  }

  private Map<BeanMethod, RetryDeclaration> search(Class<?> beanClass) {
    boolean annotated = annotations.occurIn(beanClass);
    if (!annotated && !pointcuts.mayMatch(beanClass)) {
      return Map.of();
    }
    Map<BeanMethod, RetryDeclaration> found = new LinkedHashMap<>();
    List<BeanMethod> beanMethods = BeanMethod.allOf(beanClass);
    for (BeanMethod beanMethod : beanMethods) {
      RetryDeclaration byPointcut = byPointcut(beanMethod);
      RetryDeclaration placement = annotated ? byAnnotation(beanMethod, beanMethods) : null;
      if (placement != null || byPointcut != null) {
        found.put(beanMethod, placement == null ? byPointcut : placement);
      }
    }
    return found;
  }

  private static @Nullable RetryDeclaration byAnnotation(
      BeanMethod beanMethod, List<BeanMethod> siblings) {
    Retryable onMethod = RetryableAnnotations.onMethod(beanMethod);
    if (onMethod != null) {
      return new RetryDeclaration(beanMethod, onMethod, RetryDeclaration.Origin.METHOD, List.of());
    }
    Retryable onType = RetryableAnnotations.onType(beanMethod, siblings);
    return onType == null
        ? null
        : new RetryDeclaration(beanMethod, onType, RetryDeclaration.Origin.TYPE, List.of());
  }

  private @Nullable RetryDeclaration byPointcut(BeanMethod beanMethod) {
    List<Entry> entries = pointcuts.matching(beanMethod);
    if (entries.isEmpty()) {
      return null;
    }
    Retryable naming =
        MergedAnnotation.of(Retryable.class, Map.of("strategy", entries.get(0).name()))
            .synthesize();
    return new RetryDeclaration(
        beanMethod,
        naming,
        RetryDeclaration.Origin.POINTCUT,
        entries.size() > 1 ? entries : List.of());
  }
}
