package dev.retry.spring.check;

import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Problems;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.FallbackMethod;
import dev.retry.spring.method.RetriedMethod;
import dev.retry.spring.method.RetryDeclaration;
import dev.retry.spring.method.RetryDeclarations;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.util.ClassUtils;

/**
 * Finds what goes wrong when an application also uses spring-retry, Spring Framework's retry or
 * Resilience4j.
 */
final class OtherLibraries {

  private static final String RECOVER = "org.springframework.retry.annotation.Recover";
  private static final String SPRING_RETRY = "org.springframework.retry.annotation.Retryable";
  private static final String SPRING = "org.springframework.resilience.annotation.Retryable";
  private static final String RESILIENCE4J = "io.github.resilience4j.";

  private final ConfigurableListableBeanFactory beans;
  private final int ourOrder;

  OtherLibraries(ConfigurableListableBeanFactory beans, int ourOrder) {
    this.beans = beans;
    this.ourOrder = ourOrder;
  }

  static void checkAlone(RetryDeclaration placement, Problems problems) {
    BeanMethod beanMethod = placement.beanMethod();
    for (String other : retriesIn(placement.others())) {
      problems.add(
          beanMethod.name()
              + " is retried by this library and by @"
              + other
              + ", so the attempts would multiply.",
          "Keep one of the two.");
    }
  }

  private static List<String> retriesIn(Map<String, ?> annotations) {
    List<String> retries = new ArrayList<>(RetryDeclarations.OTHER_RETRIES);
    retries.retainAll(annotations.keySet());
    retries.remove(RECOVER);
    return retries;
  }

  /**
   * Tells an application that is partly migrated which methods still have another library's
   * annotation.
   */
  void warnOfLeftovers(Set<Class<?>> classes) {
    Map<String, Set<String>> left = new TreeMap<>();
    for (Class<?> type : classes) {
      List<BeanMethod> beanMethods = BeanMethod.allOf(type);
      boolean usesSpringRetry =
          beanMethods.stream().anyMatch(beanMethod -> beanMethod.annotation(SPRING_RETRY) != null);
      for (BeanMethod beanMethod : beanMethods) {
        if (beanMethod.annotation(RECOVER) == null) {
          retriesIn(beanMethod.annotations())
              .forEach(
                  by -> left.computeIfAbsent(by, key -> new TreeSet<>()).add(beanMethod.name()));
        } else if (!usesSpringRetry) {
          Logs.RETRY.warn(
              beanMethod.name()
                  + " has spring-retry's @Recover, which this library ignores. Name the method in"
                  + " @Retryable(fallback = …), make the exception its last parameter, and remove"
                  + " @Recover.");
        }
      }
    }
    left.forEach(this::report);
  }

  private void report(String annotation, Set<String> methods) {
    String missing = null;
    if (annotation.equals(SPRING_RETRY)) {
      boolean enabled =
          beanNames("org.springframework.retry.annotation.RetryConfiguration").length > 0;
      missing = enabled ? null : "@EnableRetry";
    } else if (annotation.equals(SPRING)) {
      String processor =
          "org.springframework.resilience.annotation.RetryAnnotationBeanPostProcessor";
      missing = beanNames(processor).length > 0 ? null : "@EnableResilientMethods";
    }
    String names = String.join(", ", methods);
    if (missing == null) {
      Logs.RETRY.info("Left to @" + annotation + ", and not retried by this library: " + names);
    } else {
      Logs.RETRY.warn(
          "Not retried at all, as @%s does nothing without %s: %s. Import dev.retry.spring.Retryable in its place, or add %s."
              .formatted(annotation, missing, names, missing));
    }
  }

  /**
   * Warns where our fallback or Resilience4j's hides every failure from the other library's advice
   * further out.
   */
  void warnOfHiddenFailures(RetriedMethod method) {
    BeanMethod beanMethod = method.beanMethod();
    for (MergedAnnotation<?> theirs : method.placement().others().values()) {
      if (!theirs.getType().getName().startsWith(RESILIENCE4J)) {
        continue;
      }
      String kind = theirs.getType().getSimpleName();
      Integer order =
          orderOf(
              RESILIENCE4J
                  + "spring6."
                  + kind.toLowerCase(Locale.ROOT)
                  + ".configure."
                  + kind
                  + "Aspect");
      if (order == null) {
        continue;
      }
      if (order <= ourOrder && kind.equals("CircuitBreaker") && method.hasFallback()) {
        Logs.RETRY.warn(
            "%s has a fallback, and Resilience4j's @CircuitBreaker outside it, which sees only answers and never opens. Use the key circuit-breaker in its place, or set retry.advice-order to %s so that it sees each attempt, or move the fallback to its fallbackMethod."
                .formatted(beanMethod.name(), order - 1));
      }
      if (order >= ourOrder && answersEverything(beanMethod, theirs.getString("fallbackMethod"))) {
        Logs.RETRY.warn(
            "%s has Resilience4j's @%s inside the retry, with a fallbackMethod for every exception, so nothing is ever retried. Move the fallback to @Retryable, or narrow its parameter to Resilience4j's own exception, or set retry.advice-order above %s."
                .formatted(beanMethod.name(), kind, order));
      }
    }
  }

  private static boolean answersEverything(BeanMethod beanMethod, String fallbackMethod) {
    return FallbackMethod.allFor(beanMethod, fallbackMethod).stream()
        .map(FallbackMethod::failureType)
        .anyMatch(type -> type != null && type.isAssignableFrom(RuntimeException.class));
  }

  /** Whether another library calls the second method when the first has failed. */
  static boolean fallsBackOn(BeanMethod failing, BeanMethod fallback) {
    return fallback.annotation(RECOVER) != null
        || failing.annotations().values().stream()
            .flatMap(theirs -> theirs.getValue("fallbackMethod").stream())
            .anyMatch(fallback.methodName()::equals);
  }

  /**
   * Whether the advice of this class is known to be outside the retry, so that it runs once for a
   * whole call.
   */
  boolean isOutside(String advice) {
    Integer order = orderOf(advice);
    return order != null && order < ourOrder;
  }

  private @Nullable Integer orderOf(String aspect) {
    String[] names = beanNames(aspect);
    return names.length > 0 && beans.getBean(names[0]) instanceof Ordered ordered
        ? ordered.getOrder()
        : null;
  }

  private String[] beanNames(String type) {
    ClassLoader classes = beans.getBeanClassLoader();
    return ClassUtils.isPresent(type, classes)
        ? beans.getBeanNamesForType(ClassUtils.resolveClassName(type, classes), false, false)
        : new String[0];
  }
}
