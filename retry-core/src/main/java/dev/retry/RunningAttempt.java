package dev.retry;

import dev.retry.internal.Channel;
import dev.retry.internal.CurrentAttempt;
import dev.retry.internal.Guard;
import dev.retry.internal.Invoker;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One attempt: its number, its way to be cancelled, and how it ended. */
class RunningAttempt implements CurrentAttempt.Running {

  final Call<?> call;
  final Policy policy;
  final int number;

  Guard.@Nullable Watch watch;
  @Nullable Object value;
  @Nullable Throwable failure;

  /** What calls further in see: its own, or that of an attempt further out. */
  @Nullable Nest nest;

  @Nullable Timeout timeout;

  private CircuitBreaker.@Nullable Permit permit;
  private volatile @Nullable Thread blocked;
  private volatile boolean timedOut;

  RunningAttempt(Call<?> call, Policy policy, int number) {
    this.call = call;
    this.policy = policy;
    this.number = number;
  }

  /** Asks the circuit breaker. */
  boolean isAdmitted() {
    if (policy.breaker == null) {
      return true;
    }
    permit = policy.breaker.admit(policy.clock);
    return permit != null;
  }

  /** Sets up what watches the attempt, on its thread. */
  final void prepare(@Nullable Channel channel) {
    Ticket ticket = call.ticket();
    nest = ticket != null || policy.countsNestedWaits() ? new Nest(call, ticket) : call.enclosing;
    watch = policy.guard.watch(channel);
    if (policy.attemptTimeout != null) {
      timeout = new Timeout(policy, policy.attemptTimeout);
      timeout.start(this::timeOut);
    }
  }

  /** Calls the operation, and keeps its value or failure. */
  final <A> void invoke(Invoker<A> invoker, A operation) {
    @Nullable Object[] cell = policy.method == null ? null : CurrentAttempt.cell();
    Object outerAttempt = cell == null ? null : CurrentAttempt.swap(cell, this);
    Nest outerNest = watchThread();
    try {
      value = invoker.attempt(operation, invoker.needsAttempt() ? new Attempt(this) : null);
    } catch (Throwable thrown) {
      failure = thrown;
    }
    releaseThread(outerNest);
    if (cell != null) {
      CurrentAttempt.swap(cell, outerAttempt);
    }
  }

  @Override
  public final Scope enter() {
    Object outerAttempt = CurrentAttempt.swap(CurrentAttempt.cell(), this);
    Nest outerNest = watchThread();
    return () -> {
      releaseThread(outerNest);
      CurrentAttempt.swap(CurrentAttempt.cell(), outerAttempt);
    };
  }

  final @Nullable Nest watchThread() {
    if (watch != null) {
      watch.enter();
    }
    return nest == null ? null : Nest.swap(nest);
  }

  final void releaseThread(@Nullable Nest outer) {
    if (nest != null) {
      Nest.swap(outer);
    }
    if (watch != null) {
      watch.exit();
    }
  }

  /**
   * Makes the whole attempt on this thread. One that returns a value has succeeded, however late.
   */
  final <A> void runBlocking(Invoker<A> invoker, A operation) {
    blocked = Thread.currentThread();
    prepare(null);
    invoke(invoker, operation);
    blocked = null;
    if (watch != null) {
      watch = watch.keep();
    }
    if (timeout != null) {
      timeout.stop();
      if (timeout.leaveThread() && failure != null) {
        failure = timeout.failure(number, failure);
      }
    }
    closeNest();
  }

  final void closeNest() {
    if (nest != null && nest != call.enclosing) {
      nest.close();
    }
  }

  void timeOut() {
    timedOut = true;
    Objects.requireNonNull(timeout).interrupt();
  }

  final boolean isCancelled() {
    Thread thread = blocked;
    return timedOut || call.isUnwanted() || (thread != null && thread.isInterrupted());
  }

  @Override
  public final int number() {
    return number;
  }

  @Override
  public final String callId() {
    return call.id();
  }

  @Override
  public final Optional<Duration> timeLeft() {
    return timeout == null ? Optional.empty() : Optional.of(timeout.left());
  }

  /** Whether the caller has part of its result already, so that another would repeat that. */
  boolean hasEmitted() {
    return false;
  }

  /** Tells the circuit breaker, once. */
  final void count(boolean failed) {
    CircuitBreaker.Permit given = permit;
    permit = null;
    if (given != null && policy.breaker != null) {
      String change = policy.breaker.count(given, failed, policy.clock);
      if (change != null) {
        Level level = policy.breaker.isOpen() ? Level.WARNING : Level.INFO;
        policy.host.log(level, "The circuit of " + policy.name + " " + change + ".");
      }
    }
  }

  /** Tells the circuit breaker that it was cancelled. */
  final void forget() {
    if (permit != null && policy.breaker != null) {
      policy.breaker.forget(permit, policy.clock);
    }
    permit = null;
  }
}
