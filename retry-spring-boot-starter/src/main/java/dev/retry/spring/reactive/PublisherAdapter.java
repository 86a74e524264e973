package dev.retry.spring.reactive;

import dev.retry.internal.spi.CallerContext;
import dev.retry.spring.context.Carriers;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.RetriedMethod;
import dev.retry.spring.method.ReturnAdapter;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.core.ResolvableType;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Starts one call for each subscriber of a {@code Mono}, {@code Flux} or {@code Publisher}.
 *
 * @param single whether the caller gets a {@code Mono}, and not a {@code Flux}
 */
public record PublisherAdapter(boolean single, Class<?> resultType, Carriers carriers)
    implements ReturnAdapter {

  /** Returns null if the method returns none of these types. */
  public static @Nullable ReturnAdapter of(BeanMethod beanMethod, Carriers carriers) {
    Class<?> returned = beanMethod.returnClass();
    return returned == Mono.class || returned == Flux.class || returned == Publisher.class
        ? new PublisherAdapter(
            returned == Mono.class, beanMethod.returnType().getGeneric(0).toClass(), carriers)
        : null;
  }

  @Override
  public Object call(RetriedMethod method, ProxyMethodInvocation invocation) {
    return publisher(method, caller -> invocation);
  }

  /**
   * Makes the publisher that the caller gets.
   *
   * @param invocations gives the invocation for a subscriber that has these thread-locals
   */
  Publisher<Object> publisher(
      RetriedMethod method, Function<CallerContext, ProxyMethodInvocation> invocations) {
    return PublisherChannel.publisher(
        single,
        resultType,
        channel -> {
          CallerContext caller = carriers.capture(channel::lookUp);
          return method.engine().prepare(method, invocations.apply(caller), channel, caller);
        });
  }

  @Override
  public ResolvableType result(BeanMethod beanMethod) {
    return single ? beanMethod.returnType().getGeneric(0) : ResolvableType.forClass(void.class);
  }
}
