package dev.retry.internal.policy;

import dev.retry.FailedAttempt;
import dev.retry.FinishedCall;
import dev.retry.RetryListener;
import dev.retry.internal.Log;
import java.lang.System.Logger.Level;
import java.util.List;

/**
 * Tells several listeners in order. A listener that throws disturbs neither the others nor the
 * call.
 */
public final class Listeners implements RetryListener {

  private final RetryListener[] all;

  public Listeners(List<RetryListener> all) {
    this.all = all.toArray(RetryListener[]::new);
  }

  /** Whether the listener has its own {@code onFinish}. A lambda, for one, does not. */
  static boolean hearsFinish(RetryListener listener) {
    try {
      return listener.getClass().getMethod("onFinish", FinishedCall.class).getDeclaringClass()
          != RetryListener.class;
    } catch (NoSuchMethodException | LinkageError hidden) {
      return true; // A native image may have no reflection for the class.
    }
  }

  public List<RetryListener> asList() {
    return List.of(all);
  }

  @Override
  public void onFailure(FailedAttempt failed) {
    for (RetryListener listener : all) {
      try {
        listener.onFailure(failed);
      } catch (Throwable thrown) {
        log(listener, thrown);
      }
    }
  }

  @Override
  public void onFinish(FinishedCall call) {
    for (RetryListener listener : all) {
      try {
        listener.onFinish(call);
      } catch (Throwable thrown) {
        log(listener, thrown);
      }
    }
  }

  private static void log(RetryListener listener, Throwable thrown) {
    Log.fault(
        Level.WARNING, "The retry listener " + listener.getClass().getName() + " threw", thrown);
  }
}
