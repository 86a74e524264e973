package dev.retry;

import dev.retry.internal.call.CurrentAttempt;
import dev.retry.internal.policy.Causes;
import dev.retry.internal.spi.Channel;
import dev.retry.internal.spi.Guard;
import dev.retry.internal.spi.Invoker;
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

  /** Whether {@link #isAdmitted} would say no. */
  final boolean isRefused() {
    return policy.breaker != null && policy.breaker.refuses(policy.clock) && outerProbe() == null;
  }

  /** Asks the circuit breaker. */
  final boolean isAdmitted() {
    if (policy.breaker == null) {
      return true;
    }
    CircuitBreaker.Permit own = policy.breaker.admit(policy.clock);
    permit = own == null ? outerProbe() : own;
    return permit != null;
  }

  /** A probe further out can only be answered if the calls inside it are let through. */
  private CircuitBreaker.@Nullable Permit outerProbe() {
    for (RunningAttempt outer : Nest.around(call.enclosing)) {
      if (isProbe(outer.permit)) {
        return outer.permit;
      }
    }
    return null;
  }

  private boolean isProbe(CircuitBreaker.@Nullable Permit given) {
    return given != null && policy.breaker != null && policy.breaker.isProbing(given);
  }

  /** Sets up what watches the attempt, on its thread. */
  final void prepare(@Nullable Channel channel) {
    boolean lends = call.ticket() != null || isProbe(permit) || policy.countsNestedWaits();
    nest = lends ? new Nest(this) : call.enclosing;
    watch = policy.guard.watch(channel);
    if (policy.attemptTimeout != null) {
      timeout = new Timeout(policy, policy.attemptTimeout);
      timeout.start(this::timeOut);
    }
  }

  /** What the operation is shown. */
  final @Nullable Attempt shown() {
    return call.invoker.needsAttempt() ? new Attempt(this) : null;
  }

  @Override
  public final Scope enter() {
    @Nullable Object[] cell = policy.method == null ? null : CurrentAttempt.cell();
    Object outerAttempt = cell == null ? null : CurrentAttempt.swap(cell, this);
    Nest outerNest = watchThread();
    return () -> {
      releaseThread(outerNest);
      if (cell != null) {
        CurrentAttempt.swap(cell, outerAttempt);
      }
    };
  }

  /** Calls the operation, and keeps its value or failure. */
  final <A> void invoke(Invoker<A> invoker, A operation) {
    Scope scope = enter();
    try {
      value = invoker.attempt(operation, shown());
    } catch (Throwable thrown) {
      failure = thrown;
    }
    scope.close();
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

  /** For an attempt that is made wholly on this thread. */
  final void beginBlocking() {
    if (call.invoker.needsAttempt()) {
      blocked = Thread.currentThread();
    }
    prepare(null);
  }

  /** One that has returned a value has succeeded, however late. */
  final void endBlocking() {
    if (blocked != null) {
      blocked = null;
    }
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
      String change =
          policy.breaker.count(given, failed && !isOwnRefusal(policy.breaker, given), policy.clock);
      if (change != null) {
        Level level = policy.breaker.isOpen() ? Level.WARNING : Level.INFO;
        policy.host.log(level, "The circuit of " + policy.name + " " + change + ".");
      }
    }
  }

  /** A call on another thread could not borrow this probe. To fail for that would never end. */
  private boolean isOwnRefusal(CircuitBreaker breaker, CircuitBreaker.Permit given) {
    return breaker.isProbing(given)
        && Causes.any(
            failure,
            link -> link instanceof CircuitOpenException open && open.isRefusalBy(breaker));
  }

  /** Tells the circuit breaker that it was cancelled. */
  final void forget() {
    if (permit != null && policy.breaker != null) {
      policy.breaker.forget(permit, policy.clock);
    }
    permit = null;
  }
}
