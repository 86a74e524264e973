package dev.retry.spring.reactive;

import dev.retry.internal.call.CurrentAttempt;
import dev.retry.spring.context.Carriers;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.RetriedMethod;
import dev.retry.spring.method.ReturnAdapter;
import java.util.Objects;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import kotlinx.coroutines.flow.Flow;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.core.ResolvableType;
import reactor.core.publisher.Mono;

/**
 * Retries a suspending function as a publisher. Spring turns the function into a publisher for its
 * advice, and awaits the publisher that the advice returns on the caller's behalf.
 *
 * @param returnsMono whether the function's own result is a {@code Mono}, which Spring flattens on
 *     the way in and does not restore on the way out
 */
public record SuspendAdapter(PublisherAdapter publishers, boolean returnsMono)
    implements ReturnAdapter {

  public static ReturnAdapter of(BeanMethod beanMethod, Carriers carriers) {
    Class<?> returned = beanMethod.returnClass();
    boolean mono = returned == Mono.class;
    boolean many = returned == Flow.class || (!mono && Publisher.class.isAssignableFrom(returned));
    return new SuspendAdapter(
        new PublisherAdapter(
            !many,
            many || mono ? beanMethod.returnType().getGeneric(0).toClass() : returned,
            carriers),
        mono);
  }

  @Override
  public Object call(RetriedMethod method, ProxyMethodInvocation invocation) {
    Continuation<?> caller = continuation(invocation);
    Publisher<Object> retried =
        publishers.publisher(
            method, context -> with(invocation, caller, ThreadLocalsElement.ofCaller(context)));
    return returnsMono ? Mono.just(retried) : retried;
  }

  /**
   * Only later attempts get the caller's thread-locals. The first runs in the caller's context as
   * it is, like a call without a retry.
   */
  @Override
  public @Nullable Object proceed(ProxyMethodInvocation invocation) throws Throwable {
    var later = (ContinuationInContext) continuation(invocation);
    CurrentAttempt.Running attempt = CurrentAttempt.running();
    Continuation<?> base = attempt.number() == 1 ? later.caller : later;
    return ExposeInvocationInterceptor.INSTANCE.invoke(
        with(invocation, base, ThreadLocalsElement.ofAttempt(attempt)));
  }

  /** Wraps a plain value, with which advice further in may answer in place of a publisher. */
  @Override
  public Object adapt(@Nullable Object returned) {
    return returned instanceof Publisher ? returned : Mono.justOrEmpty(returned);
  }

  @Override
  public ResolvableType result(BeanMethod beanMethod) {
    return publishers.single() && !returnsMono
        ? beanMethod.returnType()
        : publishers.result(beanMethod);
  }

  private static Continuation<?> continuation(ProxyMethodInvocation invocation) {
    @Nullable Object[] arguments = invocation.getArguments();
    return (Continuation<?>) Objects.requireNonNull(arguments[arguments.length - 1]);
  }

  /**
   * Copies the invocation with one more element in its coroutine context. Spring runs the body in
   * the context of the last argument, and never resumes that continuation itself.
   */
  private static ProxyMethodInvocation with(
      ProxyMethodInvocation invocation, Continuation<?> caller, CoroutineContext element) {
    @Nullable Object[] arguments = invocation.getArguments().clone();
    arguments[arguments.length - 1] =
        new ContinuationInContext(caller, caller.getContext().plus(element));
    return (ProxyMethodInvocation) invocation.invocableClone(arguments);
  }

  private record ContinuationInContext(Continuation<?> caller, CoroutineContext context)
      implements Continuation<Object> {

    @Override
    public CoroutineContext getContext() {
      return context;
    }

    @Override
    public void resumeWith(Object result) {
      caller.resumeWith(result);
    }
  }
}
