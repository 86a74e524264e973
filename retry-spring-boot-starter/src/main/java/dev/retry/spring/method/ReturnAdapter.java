package dev.retry.spring.method;

import dev.retry.spring.config.Problems;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.core.ResolvableType;

/** Starts a call in the way that one kind of return type needs. It holds no rule. */
public interface ReturnAdapter {

  /** Throws whatever the method does, checked or not. */
  @Nullable Object call(RetriedMethod method, ProxyMethodInvocation invocation);

  /** Makes one attempt of a method that is not blocking. */
  default @Nullable Object proceed(ProxyMethodInvocation invocation) throws Throwable {
    // AspectJ advice further in needs a thread-local that only the caller's thread has.
    return ExposeInvocationInterceptor.INSTANCE.invoke(invocation.invocableClone());
  }

  /** Makes what that attempt or the fallback returned fit for the core. */
  default @Nullable Object adapt(@Nullable Object returned) throws Throwable {
    return returned;
  }

  /** The type of {@code #result}; {@code void} if there is no one result. */
  ResolvableType result(BeanMethod site);

  /** Whether the caller gets a failure by a throw. */
  default boolean isBlocking() {
    return false;
  }

  /** Whether the call is stored, so that no caller waits for it. */
  default boolean isDurable() {
    return false;
  }

  /** Has the adapters for one library's return types. Another module declares one as a bean. */
  @FunctionalInterface
  interface Finder {
    /** Null if the method is not one of these. Asked once for each retried method. */
    @Nullable ReturnAdapter find(Placement placement, Problems problems);
  }
}
