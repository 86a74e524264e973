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

  /** Returns the caller's context, plus what calls nested in this attempt need to know of it. */
  final Context contextOf(PendingResult attempt) {
    Object enclosing = attempt.enclosingAttempt();
    return enclosing == null ? context : context.put(PendingResult.ENCLOSING_ATTEMPT, enclosing);
  }
}
