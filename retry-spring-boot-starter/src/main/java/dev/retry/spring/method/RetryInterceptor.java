package dev.retry.spring.method;

import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;

/** The advice that puts the retry around a bean's methods. Every annotated call starts here. */
public final class RetryInterceptor extends StaticMethodMatcherPointcutAdvisor
    implements MethodInterceptor {

  /**
   * The retried method that a call on one class of bean leads to.
   *
   * @param onProxy whether the bean is itself a proxy
   * @param next the next entry in the same bucket of the cache
   */
  private record CachedMethod(
      Class<?> type,
      Method called,
      RetriedMethod method,
      boolean onProxy,
      @Nullable CachedMethod next) {}

  /**
   * A small hash table without locks. A {@code ConcurrentHashMap} would cost a third of a
   * successful call. An entry that is lost in a race is simply made again.
   */
  private final transient @Nullable CachedMethod[] cache = new CachedMethod[1024];

  private final transient RetryDeclarations placements;
  private final transient RetriedMethods methods;

  public RetryInterceptor(
      RetryDeclarations placements, ProxyKinds proxies, RetriedMethods methods, int order) {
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
    CachedMethod found = target == null ? null : find(target.getClass(), invocation.getMethod());
    if (found == null || (found.onProxy && isRetriedFurtherIn(target))) {
      return invocation.proceed();
    }
    return found.method.adapter().call(found.method, (ProxyMethodInvocation) invocation);
  }

  @SuppressWarnings("ReferenceEquality")
  private @Nullable CachedMethod find(Class<?> type, Method called) {
    int bucket = (type.hashCode() ^ called.getName().hashCode()) & (cache.length - 1);
    for (CachedMethod at = cache[bucket]; at != null; at = at.next) {
      if (at.type == type && (at.called == called || at.called.equals(called))) {
        return at;
      }
    }
    return findAndCache(type, called, bucket);
  }

  private @Nullable CachedMethod findAndCache(Class<?> type, Method called, int bucket) {
    RetriedMethod method = methods.find(type, called);
    if (method == null) {
      return null;
    }
    var found =
        new CachedMethod(type, called, method, Advised.class.isAssignableFrom(type), cache[bucket]);
    cache[bucket] = found;
    return found;
  }

  /**
   * A bean that is published under a second name gets a second proxy, and only the inner one may
   * retry.
   */
  private boolean isRetriedFurtherIn(@Nullable Object target) {
    return target instanceof Advised inner && inner.indexOf((Advisor) this) >= 0;
  }
}
