package dev.retry.internal.call;

import dev.retry.internal.Log;
import dev.retry.internal.policy.Policy;
import dev.retry.internal.spi.CallerContext;
import java.lang.System.Logger.Level;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries a caller's context to other threads. A fault in doing so never ends or stalls a call. */
final class CallerContexts {

  private CallerContexts() {}

  static CallerContext capture(Policy policy) {
    try {
      return policy.callerContext.get();
    } catch (Throwable thrown) {
      return without(thrown);
    }
  }

  /** Runs a step with the caller's class loader, and gives the thread back as it was. */
  static void withLoader(@Nullable ClassLoader loader, Runnable step) {
    Thread thread = Thread.currentThread();
    ClassLoader previous = thread.getContextClassLoader();
    boolean switched = previous != loader && trySet(thread, loader);
    try {
      step.run();
    } finally {
      if (switched) {
        thread.setContextClassLoader(previous);
      }
    }
  }

  // Some pools' threads refuse any change of class loader.
  private static boolean trySet(Thread thread, @Nullable ClassLoader loader) {
    try {
      thread.setContextClassLoader(loader);
      return true;
    } catch (SecurityException refused) {
      return false;
    }
  }

  /** Runs a step with the caller's thread-locals. */
  static <T> @Nullable T within(CallerContext context, Supplier<@Nullable T> step) {
    CallerContext.Scope scope = enter(context);
    try {
      return step.get();
    } finally {
      leave(scope);
    }
  }

  private static CallerContext.Scope enter(CallerContext context) {
    try {
      return context.enter();
    } catch (Throwable thrown) {
      return without(thrown).enter();
    }
  }

  private static void leave(CallerContext.Scope scope) {
    try {
      scope.close();
    } catch (Throwable thrown) {
      Log.fault(Level.WARNING, "Could not take a caller's context off a thread", thrown);
    }
  }

  private static CallerContext without(Throwable thrown) {
    Log.fault(Level.WARNING, "A retry goes on without its caller's context", thrown);
    return CallerContext.NONE;
  }
}
