package dev.retry.spring.transaction;

import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NEVER;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import dev.retry.spring.method.BeanMethod;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.util.function.SingletonSupplier;

/** The transaction that is declared for a method. It is looked up at the first failure. */
final class DeclaredTransaction {

  private final BeanMethod site;
  private final Supplier<Optional<TransactionAttribute>> advised;
  private final Supplier<Optional<TransactionAttribute>> annotated;

  DeclaredTransaction(BeanMethod site, BeanFactory beans) {
    this.site = site;
    advised = SingletonSupplier.of(() -> Optional.ofNullable(askAdvisors(beans)));
    annotated =
        SingletonSupplier.of(
            () ->
                Optional.ofNullable(
                    new AnnotationTransactionAttributeSource(false)
                        .getTransactionAttribute(site.method(), site.type())));
  }

  /** They know {@code <tx:advice>}, and the application's default rollback rules. */
  private @Nullable TransactionAttribute askAdvisors(BeanFactory beans) {
    for (BeanFactory level = beans;
        level instanceof ConfigurableListableBeanFactory factory;
        level = factory.getParentBeanFactory()) {
      for (String name : factory.getBeanNamesForType(Advisor.class, false, false)) {
        if (factory.getSingleton(name) instanceof PointcutAdvisor advisor
            && advisor.getPointcut().getClassFilter().matches(site.type())
            && advisor.getPointcut().getMethodMatcher().matches(site.method(), site.type())
            && advisor.getAdvice() instanceof TransactionAspectSupport advice
            && advice.getTransactionAttributeSource() != null) {
          TransactionAttribute attribute =
              advice
                  .getTransactionAttributeSource()
                  .getTransactionAttribute(site.method(), site.type());
          if (attribute != null) {
            return attribute;
          }
        }
      }
    }
    return null;
  }

  /** A repository and a woven class have no advisor that is a bean. */
  @Nullable TransactionAttribute attribute() {
    return advised.get().or(annotated).orElse(null);
  }

  /** Whether advice is known to begin a transaction for a caller who has none. */
  boolean begins() {
    return advised.get().isPresent()
        && (has(PROPAGATION_REQUIRED) || has(PROPAGATION_REQUIRES_NEW) || nests());
  }

  boolean nests() {
    return has(PROPAGATION_NESTED);
  }

  /** The method's own transaction is around the retry if their advice is in the wrong order. */
  boolean setsAside(CallersTransaction callers) {
    return !owns(callers) && (has(PROPAGATION_REQUIRES_NEW) || has(PROPAGATION_NOT_SUPPORTED));
  }

  boolean owns(CallersTransaction callers) {
    String name = String.valueOf(callers.name());
    return name.startsWith(site.type().getName()) && fits(name) && !leavesItToOverload();
  }

  boolean writes() {
    TransactionAttribute attribute = attribute();
    return attribute != null
        && !attribute.isReadOnly()
        && !has(PROPAGATION_NOT_SUPPORTED)
        && !has(PROPAGATION_NEVER);
  }

  boolean rollsBackOn(Throwable failure) {
    TransactionAttribute attribute = attribute();
    return attribute != null && attribute.rollbackOn(failure);
  }

  private boolean has(int propagation) {
    TransactionAttribute attribute = attribute();
    return attribute != null && attribute.getPropagationBehavior() == propagation;
  }

  /** Whether Spring would give this name to a transaction of the method, or of an overload. */
  boolean fits(String name) {
    String method = site.method().getName();
    int dot = name.length() - method.length() - 1;
    if (!name.endsWith(method) || !name.startsWith(".", dot)) {
      return false;
    }
    // A repository's has the name of the class behind it, and a generated subclass adds $$.
    String type = site.type().getName();
    return site.type().isInterface()
        || (name.startsWith(type)
            && (dot == type.length() || name.startsWith("$$", type.length())));
  }

  /** Whether a transaction whose name {@link #fits} must be that of an overload. */
  boolean leavesItToOverload() {
    return attribute() == null
        && !site.type().isInterface()
        && Arrays.stream(site.type().getMethods())
            .filter(other -> !other.isBridge() && !other.equals(site.method()))
            .anyMatch(other -> other.getName().equals(site.method().getName()));
  }
}
