package dev.retry.spring.method;

import dev.retry.spring.config.Problems;
import dev.retry.spring.strategy.NamedStrategy;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.core.ResolvableType;

/**
 * Starts a call in the way that one kind of return type needs. The rules of retrying are all in the
 * core.
 */
public interface ReturnAdapter {

  /**
   * Starts the call, and returns what the caller gets. It throws whatever the method throws,
   * checked or not.
   */
  @Nullable Object call(RetriedMethod method, ProxyMethodInvocation invocation);

  /** Makes one attempt of a method that is not blocking. */
  default @Nullable Object proceed(ProxyMethodInvocation invocation) throws Throwable {
    // AspectJ advice further in reads the invocation from a thread-local, which Spring has set only
    // on the caller's thread.
    return ExposeInvocationInterceptor.INSTANCE.invoke(invocation.invocableClone());
  }

  /** Converts what an attempt or the fallback returned into what the core expects. */
  default @Nullable Object adapt(@Nullable Object returned) throws Throwable {
    return returned;
  }

  /** Returns the type of {@code #result}, or {@code void} if the method has no single result. */
  ResolvableType result(BeanMethod beanMethod);

  /** Whether the caller waits in the method, and so gets a failure as a thrown exception. */
  default boolean isBlocking() {
    return false;
  }

  /** Whether the call is stored, so that no caller waits for it. */
  default boolean isDurable() {
    return false;
  }

  /**
   * Returns the name of a {@linkplain #isDurable durable} method and whether it has a deadline, or
   * null for any other method.
   */
  default NamedStrategy.@Nullable Stored stored(BeanMethod beanMethod) {
    return isDurable() ? new NamedStrategy.Stored(beanMethod.name(), false) : null;
  }

  /**
   * Supplies the adapters for some methods. Another module adds its own by declaring a finder as a
   * bean.
   */
  @FunctionalInterface
  interface Finder {
    /**
     * Returns null if this finder has no adapter for the method. It is asked once for each retried
     * method.
     */
    @Nullable ReturnAdapter find(RetryDeclaration placement, Problems problems);
  }
}
