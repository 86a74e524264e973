package dev.retry.spring.method;

import dev.retry.RetryLimitExceededException;
import dev.retry.spring.config.Problems;
import java.lang.reflect.Method;
import java.lang.reflect.TypeVariable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * A method whose parameters allow it to answer in place of a retried method.
 *
 * @param takesArguments whether it has the retried method's parameters
 * @param failureType the type of its last parameter if that takes the failure, otherwise null
 */
public record FallbackMethod(
    BeanMethod beanMethod,
    boolean takesArguments,
    @Nullable Class<? extends Throwable> failureType) {

  /** Lists the overloads of this name whose parameters fit the retried method. */
  public static List<FallbackMethod> allFor(BeanMethod retried, String name) {
    return BeanMethod.allOf(retried.type()).stream()
        .filter(candidate -> candidate.methodName().equals(name))
        .map(candidate -> of(retried, candidate))
        .filter(Objects::nonNull)
        .toList();
  }

  /** Returns null if the candidate's parameters do not fit the retried method. */
  static @Nullable FallbackMethod of(BeanMethod retried, BeanMethod candidate) {
    if (candidate.equals(retried) || candidate.isSuspending() != retried.isSuspending()) {
      return null;
    }
    List<Class<?>> wanted = retried.parameters();
    List<Class<?>> offered = candidate.parameters();
    if (offered.equals(wanted)) {
      return new FallbackMethod(candidate, true, null);
    }
    int last = offered.size() - 1;
    if (last < 0 || !Throwable.class.isAssignableFrom(offered.get(last))) {
      return null;
    }
    boolean takesArguments = offered.subList(0, last).equals(wanted);
    return takesArguments || last == 0
        ? new FallbackMethod(
            candidate, takesArguments, offered.get(last).asSubclass(Throwable.class))
        : null;
  }

  /**
   * Whether this overload answers every limit, and so is chosen before any overload for a type of
   * failure.
   */
  boolean isForLimits() {
    return takesArguments
        && (failureType == null || failureType == RetryLimitExceededException.class);
  }

  /**
   * Whether this overload accepts some failures of this type. An overload for limits does not count
   * for a hard stop.
   */
  public boolean takes(Class<? extends Throwable> type) {
    return failureType == null
        || failureType.isAssignableFrom(type)
        || (type.isAssignableFrom(failureType)
            && (RetryLimitExceededException.class.isAssignableFrom(type)
                || !RetryLimitExceededException.class.isAssignableFrom(failureType)));
  }

  /**
   * Reports a return type or a checked exception that could not reach the retried method's caller.
   */
  void check(BeanMethod retried, boolean blocking, Problems problems) {
    String start = "The fallback " + beanMethod.methodName() + " of " + retried.name();
    if (!returnFits(retried)) {
      problems.add(
          start + " returns " + beanMethod.returnType() + ".",
          "Make it return " + retried.returnType() + ".");
    }
    for (Class<?> thrown : beanMethod.method().getExceptionTypes()) {
      if (blocking
          && !RuntimeException.class.isAssignableFrom(thrown)
          && !Error.class.isAssignableFrom(thrown)
          && !ReflectionUtils.declaresException(retried.method(), thrown)) {
        problems.add(
            start
                + " throws "
                + thrown.getName()
                + ", which "
                + retried.name()
                + " does not declare.",
            "Declare the exception on the retried method too, or catch it in the fallback.");
      }
    }
  }

  boolean returnFits(BeanMethod retried) {
    Class<?> wanted = retried.returnClass();
    // The type variables of two generic methods cannot be compared.
    boolean generic =
        retried.method().getTypeParameters().length + beanMethod.method().getTypeParameters().length
            > 0;
    return wanted == void.class
        || (beanMethod.method().getGenericReturnType() instanceof TypeVariable<?> any
            && any.getGenericDeclaration() instanceof Method
            && beanMethod
                .returnClass()
                .isAssignableFrom(ClassUtils.resolvePrimitiveIfNecessary(wanted)))
        || (ClassUtils.isAssignable(wanted, beanMethod.returnClass())
            && (generic
                || !retried.returnType().hasGenerics()
                || beanMethod.returnType().hasUnresolvableGenerics()
                || retried.returnType().isAssignableFrom(beanMethod.returnType())));
  }
}
