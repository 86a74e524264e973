package dev.retry.benchmarks.annotated;

import dev.retry.benchmarks.contest.Contestant;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.annotation.AnnotationMatchingPointcut;

/**
 * The floor for annotated calls: a bare loop around a method handle. A loop around {@code
 * proceed()} is no floor, because reflection wraps each failure in an exception of its own.
 */
final class LoopAdvice implements MethodInterceptor {

  @Retention(RetentionPolicy.RUNTIME)
  @interface Looped {}

  static Advisor advisor() {
    return new DefaultPointcutAdvisor(
        new AnnotationMatchingPointcut(null, Looped.class, true), new LoopAdvice());
  }

  /** It is no constant, just as a library's handle for a user's method cannot be. */
  private final MethodHandle call;

  private LoopAdvice() {
    try {
      call =
          MethodHandles.lookup()
              .findVirtual(Service.class, "call", MethodType.methodType(String.class))
              .asType(MethodType.genericMethodType(1))
              .asSpreader(Object[].class, 0);
    } catch (ReflectiveOperationException missing) {
      throw new IllegalStateException(missing);
    }
  }

  @Override
  public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
    for (int attempt = 1; attempt < Contestant.ATTEMPTS; attempt++) {
      try {
        return (Object) call.invokeExact(invocation.getThis(), invocation.getArguments());
      } catch (RuntimeException retried) {
        // The loop goes on.
      }
    }
    return (Object) call.invokeExact(invocation.getThis(), invocation.getArguments());
  }
}
