package dev.retry.spring.reactive;

import dev.retry.internal.call.CurrentAttempt;
import dev.retry.internal.spi.CallerContext;
import kotlin.coroutines.AbstractCoroutineContextElement;
import kotlin.coroutines.CoroutineContext;
import kotlinx.coroutines.ThreadContextElement;

/** Puts thread-locals on whichever thread a coroutine resumes. */
final class ThreadLocalsElement extends AbstractCoroutineContextElement
    implements ThreadContextElement<CallerContext.Scope> {

  private static final CoroutineContext.Key<ThreadLocalsElement> CALLER =
      new CoroutineContext.Key<>() {};
  private static final CoroutineContext.Key<ThreadLocalsElement> ATTEMPT =
      new CoroutineContext.Key<>() {};

  private final CallerContext locals;

  private ThreadLocalsElement(CoroutineContext.Key<ThreadLocalsElement> key, CallerContext locals) {
    super(key);
    this.locals = locals;
  }

  static ThreadLocalsElement ofCaller(CallerContext caller) {
    return new ThreadLocalsElement(CALLER, caller);
  }

  /**
   * Makes the element that lets the static methods of {@code Retries}, and the guard, follow the
   * body from thread to thread.
   */
  static ThreadLocalsElement ofAttempt(CurrentAttempt.Running attempt) {
    return new ThreadLocalsElement(ATTEMPT, attempt);
  }

  @Override
  public CallerContext.Scope updateThreadContext(CoroutineContext context) {
    return locals.enter();
  }

  @Override
  public void restoreThreadContext(CoroutineContext context, CallerContext.Scope scope) {
    scope.close();
  }
}
