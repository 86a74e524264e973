package dev.retry.spring.method;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;
import java.util.List;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.ReflectiveMethodInvocation;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;

/** Puts the retry around a bean's methods. */
public final class RetryInterceptor extends StaticMethodMatcherPointcutAdvisor
    implements MethodInterceptor {

  /** The field in which Spring's invocation has its interceptors. */
  public static final String CHAIN_FIELD = "interceptorsAndDynamicMethodMatchers";

  private static final @Nullable VarHandle CHAIN = findChain();

  private final transient Placements placements;
  private final transient RetriedMethods methods;

  public RetryInterceptor(
      Placements placements, Proxies proxies, RetriedMethods methods, int order) {
    this.placements = placements;
    this.methods = methods;
    setClassFilter(type -> !placements.in(type).isEmpty() && !proxies.isImpossible(type));
    setAdvice(this);
    setOrder(order);
  }

  @Override
  public boolean matches(Method method, Class<?> targetClass) {
    return placements.of(targetClass, method) != null;
  }

  @Override
  public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
    Object target = invocation.getThis();
    RetriedMethod method =
        target == null ? null : methods.find(target.getClass(), invocation.getMethod());
    // A bean that is published under a second name gets a second proxy.
    if (method == null || (target instanceof Advised inner && inner.indexOf((Advisor) this) >= 0)) {
      return invocation.proceed();
    }
    return method.adapter().call(method, (ProxyMethodInvocation) invocation);
  }

  /**
   * One that can proceed once more. With advice further in that takes a copy, since the original
   * would skip that advice from the second time on.
   */
  static MethodInvocation repeatable(ProxyMethodInvocation invocation) {
    if (CHAIN != null && invocation instanceof ReflectiveMethodInvocation springs) {
      List<?> chain = (List<?>) CHAIN.get(springs);
      if (!chain.isEmpty() && chain.get(chain.size() - 1) instanceof RetryInterceptor) {
        return invocation;
      }
    }
    return invocation.invocableClone();
  }

  private static @Nullable VarHandle findChain() {
    try {
      return MethodHandles.privateLookupIn(ReflectiveMethodInvocation.class, MethodHandles.lookup())
          .findVarHandle(ReflectiveMethodInvocation.class, CHAIN_FIELD, List.class);
    } catch (ReflectiveOperationException renamed) {
      return null; // Every attempt then gets a copy, which only costs more.
    }
  }
}
