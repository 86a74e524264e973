package dev.retry.spring.reactive;

import dev.retry.internal.spi.Channel;
import dev.retry.internal.spi.PendingResult;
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

  /** The caller's, and what calls further in need to know of this attempt. */
  final Context contextOf(PendingResult attempt) {
    Object nest = attempt.nest();
    return nest == null ? context : context.put(PendingResult.NEST, nest);
  }
}
