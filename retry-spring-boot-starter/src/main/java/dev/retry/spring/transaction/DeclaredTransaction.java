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

/**
 * The transaction that an annotation or advice declares for a method. It is looked up when it is
 * first needed.
 */
final class DeclaredTransaction {

  private final BeanMethod beanMethod;
  private final Supplier<Optional<TransactionAttribute>> advised;
  private final Supplier<Optional<TransactionAttribute>> annotated;

  DeclaredTransaction(BeanMethod beanMethod, BeanFactory beans) {
    this.beanMethod = beanMethod;
    advised = SingletonSupplier.of(() -> Optional.ofNullable(askAdvisors(beans)));
    annotated =
        SingletonSupplier.of(
            () ->
                Optional.ofNullable(
                    new AnnotationTransactionAttributeSource(false)
                        .getTransactionAttribute(beanMethod.method(), beanMethod.type())));
  }

  /**
   * Asks the application's advisors, which also know {@code <tx:advice>} and the default rollback
   * rules.
   */
  private @Nullable TransactionAttribute askAdvisors(BeanFactory beans) {
    for (BeanFactory level = beans;
        level instanceof ConfigurableListableBeanFactory factory;
        level = factory.getParentBeanFactory()) {
      for (String name : factory.getBeanNamesForType(Advisor.class, false, false)) {
        if (factory.getSingleton(name) instanceof PointcutAdvisor advisor
            && advisor.getPointcut().getClassFilter().matches(beanMethod.type())
            && advisor
                .getPointcut()
                .getMethodMatcher()
                .matches(beanMethod.method(), beanMethod.type())
            && advisor.getAdvice() instanceof TransactionAspectSupport advice
            && advice.getTransactionAttributeSource() != null) {
          TransactionAttribute attribute =
              advice
                  .getTransactionAttributeSource()
                  .getTransactionAttribute(beanMethod.method(), beanMethod.type());
          if (attribute != null) {
            return attribute;
          }
        }
      }
    }
    return null;
  }

  /**
   * Falls back on the annotation, because a repository or a class woven by AspectJ has no advisor
   * that is a bean.
   */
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

  /**
   * Whether the method suspends the transaction around the retry. That transaction can also be the
   * method's own, if the two pieces of advice are in the wrong order.
   */
  boolean setsAside(CallersTransaction callers) {
    return !owns(callers) && (has(PROPAGATION_REQUIRES_NEW) || has(PROPAGATION_NOT_SUPPORTED));
  }

  boolean owns(CallersTransaction callers) {
    String name = String.valueOf(callers.name());
    return name.startsWith(beanMethod.type().getName()) && fits(name) && !leavesItToOverload();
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
    String method = beanMethod.method().getName();
    int dot = name.length() - method.length() - 1;
    if (!name.endsWith(method) || !name.startsWith(".", dot)) {
      return false;
    }
    // A repository's transaction is named after the class behind the interface. A generated
    // subclass adds $$ to the name.
    String type = beanMethod.type().getName();
    return beanMethod.type().isInterface()
        || (name.startsWith(type)
            && (dot == type.length() || name.startsWith("$$", type.length())));
  }

  /** Whether a transaction whose name {@link #fits} must be that of an overload. */
  boolean leavesItToOverload() {
    return attribute() == null
        && !beanMethod.type().isInterface()
        && Arrays.stream(beanMethod.type().getMethods())
            .filter(other -> !other.isBridge() && !other.equals(beanMethod.method()))
            .anyMatch(other -> other.getName().equals(beanMethod.method().getName()));
  }
}
