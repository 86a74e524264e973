package dev.retry.spring.reactive;

import dev.retry.internal.call.CurrentAttempt;
import dev.retry.internal.spi.CallerContext;
import kotlin.coroutines.AbstractCoroutineContextElement;
import kotlin.coroutines.CoroutineContext;
import kotlinx.coroutines.ThreadContextElement;

/** Puts thread-locals on whichever thread a coroutine resumes. */
final class ThreadElement extends AbstractCoroutineContextElement
    implements ThreadContextElement<CallerContext.Scope> {

  private static final CoroutineContext.Key<ThreadElement> CALLER = new CoroutineContext.Key<>() {};
  private static final CoroutineContext.Key<ThreadElement> ATTEMPT =
      new CoroutineContext.Key<>() {};

  private final CallerContext locals;

  private ThreadElement(CoroutineContext.Key<ThreadElement> key, CallerContext locals) {
    super(key);
    this.locals = locals;
  }

  static ThreadElement ofCaller(CallerContext caller) {
    return new ThreadElement(CALLER, caller);
  }

  /** Keeps the static methods of {@code Retries} right, and shows the guard what the body does. */
  static ThreadElement ofAttempt(CurrentAttempt.Running attempt) {
    return new ThreadElement(ATTEMPT, attempt);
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
