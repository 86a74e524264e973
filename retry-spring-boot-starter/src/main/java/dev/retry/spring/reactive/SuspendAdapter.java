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
 * Spring turns a suspending function into a publisher, and awaits the one that it gets back on the
 * caller's behalf.
 *
 * @param returnsMono whether the function's own result is a {@code Mono}, which Spring flattens on
 *     the way in and does not restore on the way out
 */
public record SuspendAdapter(PublisherAdapter publishers, boolean returnsMono)
    implements ReturnAdapter {

  public static ReturnAdapter of(BeanMethod site, Carriers carriers) {
    Class<?> returned = site.returnClass();
    boolean mono = returned == Mono.class;
    boolean many = returned == Flow.class || (!mono && Publisher.class.isAssignableFrom(returned));
    return new SuspendAdapter(
        new PublisherAdapter(
            !many, many || mono ? site.returnType().getGeneric(0).toClass() : returned, carriers),
        mono);
  }

  @Override
  public Object call(RetriedMethod method, ProxyMethodInvocation invocation) {
    Continuation<?> caller = continuation(invocation);
    Publisher<Object> retried =
        publishers.publisher(
            method, context -> with(invocation, caller, ThreadElement.ofCaller(context)));
    return returnsMono ? Mono.just(retried) : retried;
  }

  /** The first attempt is left in the caller's context as it is, like a call with no retry. */
  @Override
  public @Nullable Object proceed(ProxyMethodInvocation invocation) throws Throwable {
    var later = (InContext) continuation(invocation);
    CurrentAttempt.Running attempt = CurrentAttempt.running();
    Continuation<?> base = attempt.number() == 1 ? later.caller : later;
    return ExposeInvocationInterceptor.INSTANCE.invoke(
        with(invocation, base, ThreadElement.ofAttempt(attempt)));
  }

  /** Advice further in may answer with a plain value. */
  @Override
  public Object adapt(@Nullable Object returned) {
    return returned instanceof Publisher ? returned : Mono.justOrEmpty(returned);
  }

  @Override
  public ResolvableType result(BeanMethod site) {
    return publishers.single() && !returnsMono ? site.returnType() : publishers.result(site);
  }

  private static Continuation<?> continuation(ProxyMethodInvocation invocation) {
    @Nullable Object[] arguments = invocation.getArguments();
    return (Continuation<?>) Objects.requireNonNull(arguments[arguments.length - 1]);
  }

  /** Spring runs the body in the context of the last argument, and never resumes that itself. */
  private static ProxyMethodInvocation with(
      ProxyMethodInvocation invocation, Continuation<?> caller, CoroutineContext element) {
    @Nullable Object[] arguments = invocation.getArguments().clone();
    arguments[arguments.length - 1] = new InContext(caller, caller.getContext().plus(element));
    return (ProxyMethodInvocation) invocation.invocableClone(arguments);
  }

  private record InContext(Continuation<?> caller, CoroutineContext context)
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
