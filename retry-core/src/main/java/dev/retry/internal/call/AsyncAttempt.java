package dev.retry.internal.call;

import dev.retry.internal.Log;
import dev.retry.internal.policy.Policy;
import dev.retry.internal.spi.Channel;
import dev.retry.internal.spi.PendingResult;
import dev.retry.internal.time.Threads;
import java.lang.System.Logger.Level;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * An attempt, or a fallback, whose result comes later. Its result, its timeout and the caller's
 * cancellation race, and the first of them decides. A result that arrives while the attempt is
 * still being started is left to the starting thread, so that the stack never grows.
 */
final class AsyncAttempt extends RunningAttempt implements PendingResult {

  enum End {
    ANSWERED,
    NULL_RETURNED,
    TIMED_OUT,
    ABANDONED
  }

  private final AsyncLoop<?> loop;

  private @Nullable End end;
  private @Nullable Runnable cancel;
  private volatile boolean emitted;

  /** Counts the starting thread and the one that settles the attempt. The last one carries on. */
  private int unfinished = 2;

  private @Nullable Object result;
  private @Nullable Throwable error;
  private boolean awaitedGuard;

  AsyncAttempt(AsyncLoop<?> loop, Policy policy, int number) {
    super(loop, policy, number);
    this.loop = loop;
  }

  /**
   * Listens to the future or publisher that the operation returned. Returns true if the attempt has
   * already ended, so that this thread must carry on the call.
   */
  boolean observe(Channel channel) {
    Object returned = value;
    if (returned != null) {
      try {
        watching(() -> channel.observe(returned, this));
      } catch (Throwable thrown) {
        failure = thrown;
      }
    }
    boolean interruptedByUs = timeout != null && timeout.leaveThread();
    if (failure instanceof InterruptedException && !interruptedByUs) {
      Thread.currentThread().interrupt(); // This thread's caller will not see the exception.
    }
    if (failure != null) {
      settle(null, failure);
    } else if (returned == null && close(End.NULL_RETURNED)) {
      finish();
    } else if (loop.hasCallerLeft()) {
      abandon();
    }
    return isLast();
  }

  @Override
  public boolean settle(@Nullable Object value, @Nullable Throwable failure) {
    if (!close(End.ANSWERED)) {
      drop(value);
      keepLate(failure);
      return false;
    }
    result = value;
    error = failure;
    finish();
    return true;
  }

  /**
   * Keeps a failure that arrives after the timeout. If that failure is a hard stop, the caller gets
   * it in place of the timeout. The exception that our own cancellation causes is ignored.
   */
  private synchronized void keepLate(@Nullable Throwable late) {
    if (end == End.TIMED_OUT && error == null && !(late instanceof CancellationException)) {
      error = late;
    }
  }

  @Override
  public synchronized Runnable delayDecision() {
    unfinished++;
    var released = new AtomicBoolean();
    return () -> {
      if (released.compareAndSet(false, true)) {
        finish();
      }
    };
  }

  @Override
  public boolean hasTimeout() {
    return timeout != null;
  }

  @Override
  public boolean emit(@Nullable Object element) {
    if (emitted) {
      return true;
    }
    synchronized (this) {
      emitted = end == null;
      if (emitted) {
        unfinished++; // The caller may leave on another thread while the breaker is being told.
      }
    }
    if (!emitted) {
      drop(element);
      return false;
    }
    if (timeout != null) {
      timeout.stop();
    }
    Admission admission = call.admission();
    if (admission != null && number > 0) {
      admission.answered(policy);
    }
    finish();
    return true;
  }

  @Override
  public void drop(@Nullable Object late) {
    if (end() == End.TIMED_OUT) {
      FailureHistory.discard(late);
    }
  }

  /**
   * Settles the attempt before cancelling it, so that the cancellation is not taken for a result.
   */
  @Override
  void timeOut() {
    if (close(End.TIMED_OUT)) {
      super.timeOut();
      cancelNow();
      finish();
    }
  }

  void abandon() {
    if (close(End.ABANDONED)) {
      cancelNow();
      finish();
    }
  }

  @Override
  public void onCancel(Runnable action) {
    synchronized (this) {
      cancel = action;
      if (end != End.TIMED_OUT && end != End.ABANDONED) {
        return;
      }
    }
    cancelNow();
  }

  private void cancelNow() {
    Runnable action;
    synchronized (this) {
      action = cancel;
      cancel = null;
    }
    try {
      if (action != null) {
        action.run();
      }
    } catch (Throwable refused) {
      Log.fault(Level.DEBUG, "An attempt cannot be cancelled", refused);
    }
  }

  private synchronized boolean close(End how) {
    if (end != null || (how == End.TIMED_OUT && emitted)) {
      return false;
    }
    end = how;
    return true;
  }

  private void finish() {
    if (isLast()) {
      loop.carryOn(this);
    }
  }

  private synchronized boolean isLast() {
    return --unfinished == 0;
  }

  synchronized @Nullable End end() {
    return end;
  }

  /**
   * Sets {@link #value} and {@link #failure} to the attempt's final result. Returns false if the
   * attempt has timed out with a transaction still open. The call then goes on when that
   * transaction ends, or when the timeout has passed once more.
   */
  boolean conclude() {
    stopLending();
    if (timeout != null) {
      timeout.stop();
    }
    if (end() != End.TIMED_OUT || timeout == null) {
      value = result;
      failure = error;
      return true;
    }
    CompletionStage<?> open = watch == null || awaitedGuard ? null : watch.unfinished();
    if (open == null) {
      value = null;
      failure = timeout.failure(number, error);
      return true;
    }
    awaitedGuard = true;
    var either = new CompletableFuture<Boolean>();
    var unused = either.thenRunAsync(() -> loop.carryOn(this), Threads::execute);
    timeout.start(() -> either.complete(false));
    open.whenComplete((ignored, thrown) -> either.complete(true));
    return false;
  }

  @Override
  boolean hasEmitted() {
    return emitted;
  }

  @Override
  public void watching(Runnable step) {
    EnclosingAttempt outer = watchThread();
    try {
      step.run();
    } finally {
      releaseThread(outer);
    }
  }

  @Override
  public @Nullable Object enclosingAttempt() {
    return forNestedCalls;
  }
}
