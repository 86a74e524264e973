package dev.retry.internal.call;

import dev.retry.internal.ApiAccess;
import dev.retry.internal.Log;
import dev.retry.internal.policy.Policy;
import dev.retry.internal.spi.Channel;
import dev.retry.internal.spi.Guard;
import dev.retry.internal.spi.Invoker;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The context of one attempt: its number, its timeout, the guard's watch over it, and how it ended.
 */
public class RunningAttempt implements CurrentAttempt.Running {

  final Call<?> call;
  final Policy policy;
  final int number;

  Guard.@Nullable Watch watch;
  @Nullable Object value;
  @Nullable Throwable failure;

  /**
   * The attempt from which nested calls borrow a place, a turn or a probe. It is this attempt if it
   * has anything to lend, and otherwise the attempt around this call.
   */
  @Nullable EnclosingAttempt forNestedCalls;

  @Nullable AttemptTimer timeout;

  private volatile @Nullable Thread blocked;
  private volatile boolean timedOut;

  RunningAttempt(Call<?> call, Policy policy, int number) {
    this.call = call;
    this.policy = policy;
    this.number = number;
  }

  /** Sets up the guard and the timeout. It runs on the attempt's thread. */
  final void prepare(@Nullable Channel channel) {
    Admission admission = call.admission();
    boolean lends = (admission != null && admission.canLend()) || policy.countsNestedWaits();
    forNestedCalls = lends ? new EnclosingAttempt(call) : call.enclosing;
    watch = policy.guard.watch(channel);
    if (policy.attemptTimeout != null) {
      timeout = new AttemptTimer(policy, policy.attemptTimeout);
      try {
        timeout.start(this::timeOut);
      } catch (OutOfMemoryError noTimerThread) {
        timeout.leaveThread(); // The timer may yet start, and must not interrupt other work then.
        throw noTimerThread;
      }
    }
  }

  @Override
  public final Scope enter() {
    return enter(false);
  }

  private Scope enter(boolean blocking) {
    @Nullable Object[] cell = policy.method == null ? null : CurrentAttempt.cell();
    Object outerAttempt = cell == null ? null : CurrentAttempt.swap(cell, this);
    EnclosingAttempt outerEnclosing = watchThread();
    return () -> {
      if (blocking && watch != null) {
        watch = watch.keep();
      }
      releaseThread(outerEnclosing);
      if (cell != null) {
        CurrentAttempt.swap(cell, outerAttempt);
      }
    };
  }

  /** Calls the operation, and keeps its value or its failure. */
  final <A> void invoke(Invoker<A> invoker, A operation, boolean blocking) {
    Scope scope = enter(blocking);
    try {
      value =
          invoker.attempt(operation, invoker.needsAttempt() ? ApiAccess.get().attempt(this) : null);
    } catch (Throwable thrown) {
      failure = thrown;
    }
    scope.close();
  }

  /** Makes the whole attempt on this thread. If it returns a value, it succeeds, however late. */
  final <A> void invokeBlocking(Invoker<A> invoker, A operation) {
    if (invoker.needsAttempt()) {
      blocked = Thread.currentThread();
    }
    prepare(null);
    invoke(invoker, operation, true);
    if (blocked != null) {
      blocked = null;
    }
    if (timeout != null) {
      timeout.stop();
      if (timeout.leaveThread() && failure != null) {
        failure = timeout.failure(number, failure);
      }
    }
    stopLending();
  }

  /** This thread now works for the attempt. Returns what {@link #releaseThread} has to put back. */
  final @Nullable EnclosingAttempt watchThread() {
    if (watch != null) {
      watch.enter();
    }
    return forNestedCalls == null ? null : EnclosingAttempt.swap(forNestedCalls);
  }

  final void releaseThread(@Nullable EnclosingAttempt outer) {
    if (forNestedCalls != null) {
      EnclosingAttempt.swap(outer);
    }
    if (watch != null) {
      watch.exit();
    }
  }

  final void stopLending() {
    if (forNestedCalls != null && forNestedCalls != call.enclosing) {
      forNestedCalls.close();
    }
  }

  void timeOut() {
    timedOut = true;
    Objects.requireNonNull(timeout).interrupt();
  }

  /** Whether the attempt has timed out, or its call has been cancelled. */
  public final boolean isCancelled() {
    Thread thread = blocked;
    return timedOut || call.isUnwanted() || (thread != null && thread.isInterrupted());
  }

  @Override
  public final int number() {
    return number;
  }

  @Override
  public final String callId() {
    return call.identity().id();
  }

  @Override
  public final Optional<Duration> timeLeft() {
    return timeout == null ? Optional.empty() : Optional.of(timeout.left());
  }

  /** Whether the caller already has part of the result, which another attempt would repeat. */
  boolean hasEmitted() {
    return false;
  }

  /**
   * Returns the reason why this failed attempt must not be repeated, such as a commit, or null if
   * there is none.
   */
  final @Nullable String vetoOfRetry(Throwable thrown, Policy current) {
    if (hasEmitted()) {
      return "the stream has already emitted an element";
    }
    try {
      return watch == null || !watch.forbids(thrown, current.afterCommit)
          ? null
          : Objects.requireNonNullElse(watch.reason(), "its transaction committed");
    } catch (Throwable fault) {
      Log.fault(Level.WARNING, current.who() + " is not retried: its commits are unknown", fault);
      return "its commits are unknown";
    }
  }
}
