package dev.retry.durable.internal.method;

import dev.retry.durable.Durable;
import dev.retry.spring.config.Problems;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.RetriedMethods;
import dev.retry.spring.method.RetryDeclaration;
import dev.retry.spring.method.RetryDeclarations;
import dev.retry.spring.method.TypeHierarchy;
import java.lang.annotation.Annotation;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.annotation.MergedAnnotations;

/** Finds the bean that runs each stored name, without making a lazy one. */
public final class DurableMethods {

  /** The bean that stores calls. It has to outlive every bean with a durable method. */
  public static final String ENQUEUER_BEAN = "devRetryDurableStore";

  private final ConfigurableListableBeanFactory beans;
  private final RetryDeclarations placements;
  private final RetriedMethods retried;
  private volatile @Nullable Map<String, DurableMethod> byName;

  public DurableMethods(
      ConfigurableListableBeanFactory beans, RetryDeclarations placements, RetriedMethods retried) {
    this.beans = beans;
    this.placements = placements;
    this.retried = retried;
  }

  /**
   * The methods by the value of their {@link Durable}. It is empty until {@link #search} has run.
   */
  public Map<String, DurableMethod> byName() {
    return Objects.requireNonNullElse(byName, Map.of());
  }

  /**
   * Refuses a method that start-up cannot see, since nothing would run its rows after a restart.
   */
  public void requireKnown(String name, BeanMethod beanMethod) {
    Map<String, DurableMethod> known = byName;
    DurableMethod found = known == null ? null : known.get(name);
    if (known != null && (found == null || !found.beanMethod().isReachedBy(beanMethod.method()))) {
      throw new IllegalStateException(
          "The call of "
              + beanMethod.name()
              + " was not stored: start-up found no bean that runs it as \""
              + name
              + "\". Let its @Bean method return its class, or make the bean @Lazy(false). Move a repository's method to a service.");
    }
  }

  /** Looks at every bean. Call it once all singletons exist. */
  public void search(Problems problems) {
    Map<String, DurableMethod> found = new TreeMap<>();
    Map<String, String> owners = new HashMap<>();
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (String bean : beans.getBeanDefinitionNames()) {
      Class<?> type = typeOf(bean, seen);
      for (BeanMethod beanMethod : type == null ? List.<BeanMethod>of() : durableIn(type)) {
        RetryDeclaration placement = placements.of(beanMethod.type(), beanMethod.method());
        var declared = Objects.requireNonNull(DurableDeclaration.of(beanMethod, placement));
        String name = declared.name();
        String owner = beanMethod.name() + " of the bean \"" + bean + "\"";
        if (placement == null) {
          problems.add(
              beanMethod.name() + " is @Durable, but has no @Retryable.",
              "Add @Retryable with a strategy that has a limit.");
        }
        if (List.of("request", "session")
            .contains(Objects.toString(beans.getBeanDefinition(bean).getScope()))) {
          problems.add(
              owner + " is @Durable, but the bean exists only during a web request.",
              "Move the method to a singleton.");
        }
        String rival = owners.putIfAbsent(name, owner);
        if (rival != null) {
          problems.add(
              "The durable name \"" + name + "\" is used by " + rival + " and by " + owner + ".",
              "Give each its own: the name is all that a row knows of its method.");
        }
        // With this, whoever uses the bean can still store a call while the context closes.
        beans.registerDependentBean(ENQUEUER_BEAN, bean);
        found.put(
            name, new DurableMethod(beanMethod, declared, () -> beans.getBean(bean), retried));
      }
    }
    byName = found;
  }

  /** The durable methods of a class. */
  public static List<BeanMethod> durableIn(Class<?> type) {
    // Merging annotations is too slow for every method of every bean.
    boolean marked =
        AnnotationUtils.isCandidateClass(type, Durable.class)
            && TypeHierarchy.of(type).stream()
                .flatMap(level -> Arrays.stream(TypeHierarchy.methodsOf(level)))
                .flatMap(method -> Arrays.stream(method.getDeclaredAnnotations()))
                .map(Annotation::annotationType)
                .distinct()
                .anyMatch(
                    found ->
                        found == Durable.class
                            || MergedAnnotations.from(found).isPresent(Durable.class));
    return marked
        ? BeanMethod.allOf(type).stream()
            .filter(beanMethod -> DurableDeclaration.of(beanMethod, null) != null)
            .toList()
        : List.of();
  }

  /** The bean's class, or null if it stands in for another: a scope's proxy, an alias or a mock. */
  private @Nullable Class<?> typeOf(String name, Set<Object> seen) {
    if (beans.getBeanDefinition(name).isAbstract()
        || beans.containsBeanDefinition(ScopedProxyUtils.getTargetBeanName(name))) {
      return null;
    }
    Object bean = beans.getSingleton(name);
    if (bean != null && !(bean instanceof FactoryBean)) {
      Object target = bean;
      for (Object inner; (inner = AopProxyUtils.getSingletonTarget(target)) != null; ) {
        target = inner;
      }
      Class<?> type = AopUtils.getTargetClass(target);
      boolean unproxied = target == bean && !placements.in(type).isEmpty();
      return seen.add(target) && !unproxied ? type : null;
    }
    try {
      return beans.getType(name, false);
    } catch (BeansException | IllegalStateException | LinkageError unloadable) {
      return null; // A lazy bean may lack its classes, as long as nothing asks for it.
    }
  }
}
