package dev.retry.spring.method;

import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;

/** Puts the retry around a bean's methods. */
public final class RetryInterceptor extends StaticMethodMatcherPointcutAdvisor
    implements MethodInterceptor {

  /** What a call of this method on this class of bean has led to, and the next in its bucket. */
  private record Known(
      Class<?> type, Method called, RetriedMethod method, boolean onProxy, @Nullable Known next) {}

  /** A map's shared code would cost a third of a call. An entry that a race loses is made again. */
  private final transient @Nullable Known[] known = new Known[1024];

  private final transient Placements placements;
  private final transient RetriedMethods methods;

  public RetryInterceptor(
      Placements placements, ProxyKinds proxies, RetriedMethods methods, int order) {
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
    Known found = target == null ? null : find(target.getClass(), invocation.getMethod());
    if (found == null || (found.onProxy && isRetriedFurtherIn(target))) {
      return invocation.proceed();
    }
    return found.method.adapter().call(found.method, (ProxyMethodInvocation) invocation);
  }

  @SuppressWarnings("ReferenceEquality")
  private @Nullable Known find(Class<?> type, Method called) {
    int bucket = (type.hashCode() ^ called.getName().hashCode()) & (known.length - 1);
    for (Known at = known[bucket]; at != null; at = at.next) {
      if (at.type == type && (at.called == called || at.called.equals(called))) {
        return at;
      }
    }
    return learn(type, called, bucket);
  }

  private @Nullable Known learn(Class<?> type, Method called, int bucket) {
    RetriedMethod method = methods.find(type, called);
    if (method == null) {
      return null;
    }
    var found =
        new Known(type, called, method, Advised.class.isAssignableFrom(type), known[bucket]);
    known[bucket] = found;
    return found;
  }

  /** A bean that is published under a second name gets a second proxy. */
  private boolean isRetriedFurtherIn(@Nullable Object target) {
    return target instanceof Advised inner && inner.indexOf((Advisor) this) >= 0;
  }
}
