package dev.retry.durable.internal.method;

import dev.retry.durable.internal.json.ArgumentCodec;
import dev.retry.spring.config.Logs;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.RetriedMethod;
import dev.retry.spring.method.RetriedMethods;
import dev.retry.spring.method.RetryInterceptor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.DefaultAdvisorChainFactory;
import org.springframework.aop.framework.ReflectiveMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/** A durable method of one bean, and the way to call it for a row. */
public final class DurableMethod {

  private final BeanMethod beanMethod;
  private final DurableDeclaration declaration;
  private final ArgumentCodec arguments;
  private final Supplier<Object> bean;
  private final RetriedMethods retried;
  private final Set<String> warned = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Route last;

  DurableMethod(
      BeanMethod beanMethod,
      DurableDeclaration declaration,
      Supplier<Object> bean,
      RetriedMethods retried) {
    this.beanMethod = beanMethod;
    this.declaration = declaration;
    this.arguments = new ArgumentCodec(beanMethod);
    this.bean = bean;
    this.retried = retried;
  }

  public BeanMethod beanMethod() {
    return beanMethod;
  }

  public DurableDeclaration declaration() {
    return declaration;
  }

  /** Logs the method's name followed by the text, unless that text has been logged before. */
  public void warnOnce(String text, @Nullable Throwable cause) {
    if (warned.add(text)) {
      Logs.RETRY.warn(beanMethod.name() + " " + text, cause);
    }
  }

  /** A call that is ready for its attempt. */
  public record Call(RetriedMethod method, ProxyMethodInvocation invocation) {}

  /** Reads the arguments, and puts one interceptor around the method's advice and one inside it. */
  public Call prepare(String json, MethodInterceptor outermost, MethodInterceptor innermost)
      throws IOException {
    @Nullable Object[] values = arguments.read(json);
    Route route = route();
    List<Object> chain = new ArrayList<>(List.of(outermost, ExposeInvocationInterceptor.INSTANCE));
    chain.addAll(route.advice);
    chain.add(innermost);
    return new Call(
        route.method,
        new ReflectiveMethodInvocation(
            route.proxy,
            route.target,
            beanMethod.method(),
            values,
            route.target.getClass(),
            chain) {});
  }

  private record Route(Object proxy, Object target, List<Object> advice, RetriedMethod method) {}

  /** The route is traced again only for a new instance of the bean, as with a prototype. */
  private Route route() {
    Object proxy = bean.get();
    Route route = last;
    if (route == null || route.proxy != proxy) {
      route = trace(proxy);
      last = route;
    }
    return route;
  }

  private Route trace(Object proxy) {
    List<Object> advice = new ArrayList<>();
    RetriedMethod method = null;
    Object layer = proxy;
    for (Object target;
        (target = AopProxyUtils.getSingletonTarget(layer)) != null;
        layer = target) {
      for (Object interceptor :
          DefaultAdvisorChainFactory.INSTANCE.getInterceptorsAndDynamicInterceptionAdvice(
              (Advised) layer, beanMethod.method(), target.getClass())) {
        if (interceptor instanceof RetryInterceptor) {
          // Advice further out, such as security, ran when the call was stored. A transaction
          // further out is kept, because the attempt needs one of its own.
          advice.removeIf(outer -> !(outer instanceof TransactionInterceptor));
          method = retried.find(target.getClass(), beanMethod.method());
        } else {
          advice.add(interceptor);
        }
      }
    }
    if (method == null) {
      throw new IllegalStateException(
          "The bean of " + beanMethod.name() + " has no proxy that retries it");
    }
    return new Route(proxy, layer, advice, method);
  }
}
