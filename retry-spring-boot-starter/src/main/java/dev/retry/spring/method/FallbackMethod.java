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
 * A method that can stand in for another, by its parameters.
 *
 * @param takesArguments whether it has the other's parameters
 * @param failureType that of its last parameter, if that is for the failure
 */
public record FallbackMethod(
    BeanMethod site, boolean takesArguments, @Nullable Class<? extends Throwable> failureType) {

  /** The overloads of this name that fit. */
  public static List<FallbackMethod> allFor(BeanMethod retried, String name) {
    return BeanMethod.allOf(retried.type()).stream()
        .filter(candidate -> candidate.methodName().equals(name))
        .map(candidate -> of(retried, candidate))
        .filter(Objects::nonNull)
        .toList();
  }

  /** Null if it does not fit. */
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

  /** Whether it answers every limit, and so comes before any overload for a type. */
  boolean isForLimits() {
    return takesArguments
        && (failureType == null || failureType == RetryLimitExceededException.class);
  }

  /** Whether it takes some failures of this type. One for limits is not meant for a hard stop. */
  public boolean takes(Class<? extends Throwable> type) {
    return failureType == null
        || failureType.isAssignableFrom(type)
        || (type.isAssignableFrom(failureType)
            && (RetryLimitExceededException.class.isAssignableFrom(type)
                || !RetryLimitExceededException.class.isAssignableFrom(failureType)));
  }

  /** Reports what would keep its answer from reaching the caller. */
  void check(BeanMethod retried, boolean blocking, Problems problems) {
    String start = "The fallback " + site.methodName() + " of " + retried.name();
    if (!returnFits(retried)) {
      problems.add(
          start + " returns " + site.returnType() + ".",
          "Make it return " + retried.returnType() + ".");
    }
    for (Class<?> thrown : site.method().getExceptionTypes()) {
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
            "Declare it there too, or catch it in the fallback.");
      }
    }
  }

  boolean returnFits(BeanMethod retried) {
    Class<?> wanted = retried.returnClass();
    // Two methods' own type variables cannot be compared.
    boolean generic =
        retried.method().getTypeParameters().length + site.method().getTypeParameters().length > 0;
    return wanted == void.class
        || (site.method().getGenericReturnType() instanceof TypeVariable<?> any
            && any.getGenericDeclaration() instanceof Method
            && site.returnClass().isAssignableFrom(ClassUtils.resolvePrimitiveIfNecessary(wanted)))
        || (ClassUtils.isAssignable(wanted, site.returnClass())
            && (generic
                || !retried.returnType().hasGenerics()
                || site.returnType().hasUnresolvableGenerics()
                || retried.returnType().isAssignableFrom(site.returnType())));
  }
}
