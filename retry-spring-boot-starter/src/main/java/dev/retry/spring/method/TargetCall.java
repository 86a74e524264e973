package dev.retry.spring.method;

import dev.retry.spring.config.Logs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.ReflectiveMethodInvocation;
import org.springframework.core.NativeDetector;

/**
 * Makes one attempt of a blocking method. Where the retry is the last advice, it calls the bean
 * through a method handle. Spring would use reflection, which wraps each failure in an {@code
 * InvocationTargetException}, and the stack trace of that wrapper costs more than the whole retry.
 */
public final class TargetCall {

  /** The field in which Spring's invocation keeps its advice. */
  public static final String CHAIN_FIELD = "interceptorsAndDynamicMethodMatchers";

  private static final @Nullable VarHandle CHAIN = findChain();

  private final Method method;

  /** Made at the first call, to keep it out of start-up. A race only makes it twice. */
  private @Nullable MethodHandle handle;

  /** A native image interprets method handles, which is slower than reflection. */
  private boolean needsReflection = NativeDetector.inNativeImage();

  TargetCall(Method method) {
    this.method = method;
  }

  @Nullable Object attempt(ProxyMethodInvocation invocation) throws Throwable {
    if (!isLastAdvice(invocation)) {
      // An invocation runs each advice only once, so every attempt needs a copy of its own.
      return invocation.invocableClone().proceed();
    }
    MethodHandle direct = handle == null ? makeHandle() : handle;
    // A subclass of Spring's invocation may call the bean in a way of its own.
    if (direct == null || invocation.getClass() != ReflectiveMethodInvocation.class) {
      return invocation.proceed();
    }
    return (Object) direct.invokeExact(invocation.getThis(), invocation.getArguments());
  }

  private static boolean isLastAdvice(ProxyMethodInvocation invocation) {
    if (CHAIN == null || !(invocation instanceof ReflectiveMethodInvocation springs)) {
      return false;
    }
    List<?> chain = (List<?>) CHAIN.get(springs);
    return !chain.isEmpty() && chain.get(chain.size() - 1) instanceof RetryInterceptor;
  }

  /** The handle dispatches virtually, so a spy or a proxy further in still sees the call. */
  private @Nullable MethodHandle makeHandle() {
    if (needsReflection) {
      return null;
    }
    try {
      var unused = method.trySetAccessible();
      int parameters = method.getParameterCount();
      MethodHandle made =
          MethodHandles.lookup()
              .unreflect(method)
              .asFixedArity()
              .asType(MethodType.genericMethodType(parameters + 1))
              .asSpreader(Object[].class, parameters);
      handle = made;
      return made;
    } catch (IllegalAccessException | IllegalArgumentException unavailable) {
      Logs.RETRY.debug("Calling " + method + " by reflection", unavailable);
      needsReflection = true;
      return null;
    }
  }

  private static @Nullable VarHandle findChain() {
    try {
      return MethodHandles.privateLookupIn(ReflectiveMethodInvocation.class, MethodHandles.lookup())
          .findVarHandle(ReflectiveMethodInvocation.class, CHAIN_FIELD, List.class);
    } catch (ReflectiveOperationException renamed) {
      // Every attempt then proceeds with a copy of the invocation, which is only slower.
      return null;
    }
  }
}
