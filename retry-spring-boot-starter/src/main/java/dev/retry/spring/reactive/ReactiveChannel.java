package dev.retry.spring.reactive;

import dev.retry.internal.Channel;
import org.jspecify.annotations.Nullable;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** The channel of a caller that has a Reactor context. */
abstract class ReactiveChannel implements Channel {

  final Context context;

  ReactiveChannel(ContextView context) {
    this.context = Context.of(context);
  }

  @Override
  public final boolean isReactive() {
    return true;
  }

  @Override
  public final @Nullable Object lookUp(Object key) {
    return context.getOrDefault(key, null);
  }
}
