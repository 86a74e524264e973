package dev.retry.spring.reactive;

import dev.retry.internal.spi.AsyncCall;
import dev.retry.spring.context.Carriers;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.RetriedMethod;
import dev.retry.spring.method.ReturnAdapter;
import kotlinx.coroutines.flow.Flow;
import kotlinx.coroutines.reactor.ReactorContext;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.core.ResolvableType;
import reactor.util.context.Context;

/**
 * Starts one call for each collector of a {@code Flow}. It adds no thread-locals to an attempt's
 * flow, because in kotlinx.coroutines 1.11 {@code flowOn} leaves them on the thread when the flow
 * suspends.
 */
public record FlowAdapter(Carriers carriers) implements ReturnAdapter {

  public static ReturnAdapter of(Carriers carriers) {
    return new FlowAdapter(carriers);
  }

  @Override
  public Flow<Object> call(RetriedMethod method, ProxyMethodInvocation invocation) {
    return (collector, continuation) -> {
      ReactorContext reactor = continuation.getContext().get(ReactorContext.Key);
      var channel = new FlowChannel(reactor == null ? Context.empty() : reactor.getContext());
      AsyncCall call =
          method.engine().prepare(method, invocation, channel, carriers.capture(channel::lookUp));
      return channel.start(call).collect(collector, continuation);
    };
  }

  @Override
  public ResolvableType result(BeanMethod beanMethod) {
    return ResolvableType.forClass(void.class);
  }
}
