package dev.retry;

import dev.retry.internal.Clock;
import dev.retry.internal.call.CurrentAttempt;
import dev.retry.internal.spi.AttemptCounts;
import dev.retry.internal.spi.Guard;
import dev.retry.internal.spi.Invoker;
import dev.retry.internal.time.Waiter;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs a call on the caller's thread. An object is only made once the call needs one. */
final class BlockingLoop<A> extends Call<A> implements Waiter {

  private final Thread thread = Thread.currentThread();
  private final @Nullable Predicate<@Nullable Object> accepted;
  private volatile boolean hasTurn;

  private BlockingLoop(
      Source source,
      @Nullable Strategy bare,
      Invoker<A> invoker,
      A operation,
      @Nullable Predicate<@Nullable Object> accepted,
      long startTime) {
    super(bare == null ? source : Source.of(bare), invoker, operation, Nest.current(), startTime);
    this.accepted = accepted;
  }

  /**
   * Throws the operation's checked exceptions, which the public method that calls it declares.
   *
   * @param bare a strategy that is called without a {@link Retry}; the source is then the plain one
   */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"}) // T may be nullable.
  static <A, T extends @Nullable Object> T call(
      Source source,
      @Nullable Strategy bare,
      Invoker<A> invoker,
      A operation,
      @Nullable Predicate<@Nullable Object> accepted) {
    Arguments.notNull("operation", operation);
    Policy policy = source.current();
    long startTime = policy.startTime();
    if (policy.needsAttempt
        || invoker.needsAttempt()
        || policy.isCancelled()
        || Thread.currentThread().isInterrupted()) {
      return (T)
          new BlockingLoop<>(source, bare, invoker, operation, accepted, startTime).run(null);
    }

    // RunningAttempt.invoke without its objects, so that a success allocates nothing.
    Object[] cell = policy.method == null ? null : CurrentAttempt.cell();
    Object outer = cell == null ? null : CurrentAttempt.swap(cell, CurrentAttempt.FIRST);
    Guard.Watch watch = policy.guard.watch(null);
    if (watch != null) {
      watch.enter();
    }
    Object value = null;
    Throwable failure = null;
    try {
      value = invoker.attempt(operation, null);
    } catch (Throwable thrown) {
      failure = thrown;
    }
    if (watch != null) {
      watch.exit();
    }
    Object id = cell == null ? null : CurrentAttempt.swap(cell, outer);
    Rejection rejection = failure == null ? Rejection.of(value, accepted) : null;
    if (failure == null && rejection == null) {
      policy.succeeded(1);
      return (T) value;
    }

    var loop = new BlockingLoop<>(source, bare, invoker, operation, accepted, startTime);
    return (T) loop.run(loop.afterFirst(policy, watch, id, value, failure, rejection));
  }

  /** Gives the first attempt its object after all. */
  private @Nullable Duration afterFirst(
      Policy policy,
      Guard.@Nullable Watch watch,
      @Nullable Object id,
      @Nullable Object value,
      @Nullable Throwable failure,
      @Nullable Rejection rejection) {
    resumeFrom(AttemptCounts.NONE.plus(null), id instanceof String made ? made : null);
    var first = new RunningAttempt(this, policy, 1);
    first.value = value;
    first.failure = failure;
    first.watch = watch == null ? null : watch.keep();
    return failed(first, rejection, thread.isInterrupted());
  }

  private @Nullable Object run(@Nullable Duration firstWait) {
    Duration wait = firstWait;
    while (!hasEnded()) {
      RunningAttempt attempt = awaitAttempt(wait);
      if (attempt != null) {
        attempt.beginBlocking();
        attempt.invoke(invoker, operation);
        attempt.endBlocking();
        wait = after(attempt, accepted, thread.isInterrupted());
        if (wait == null && !hasEnded()) {
          return attempt.value;
        }
      }
    }
    Invoker.Recovery recovery = recovery();
    if (recovery == null) {
      throw rethrow(failure());
    }
    try {
      return recovery.recover();
    } catch (Throwable thrown) {
      throw rethrow(keeping(endedWith(), thrown));
    }
  }

  /** Waits, and then for a turn. Returns null if the call ends meanwhile. */
  private @Nullable RunningAttempt awaitAttempt(@Nullable Duration wait) {
    if (wait == null || (wait.isZero() && ticket() == null)) {
      return tryToBegin();
    }
    watch(this);
    try {
      if (!wait.isZero()) {
        Clock clock = source.current().clock;
        clock.sleep(wait, this::mustWake);
        countWait(clock, wait);
      }
      RunningAttempt attempt = tryToBegin();
      return attempt != null || hasEnded() ? attempt : awaitTurn();
    } finally {
      unwatch(this);
    }
  }

  private @Nullable RunningAttempt awaitTurn() {
    hasTurn = false;
    hold(
        this,
        () -> {
          hasTurn = true;
          wake();
        });
    RunningAttempt attempt = null;
    while (attempt == null && !hasEnded()) {
      if (hasTurn || mustWake()) {
        attempt = tryToBegin();
      } else {
        LockSupport.park(this);
      }
    }
    return attempt;
  }

  private @Nullable RunningAttempt tryToBegin() {
    var attempt = new RunningAttempt(this, source.current(), nextNumber());
    return begin(attempt, thread.isInterrupted()) ? attempt : null;
  }

  private boolean mustWake() {
    return thread.isInterrupted() || isWaitCut(source.current());
  }

  @Override
  public void wake() {
    LockSupport.unpark(thread);
  }

  @SuppressWarnings("unchecked")
  private static <E extends Throwable> RuntimeException rethrow(Throwable thrown) throws E {
    throw (E) thrown;
  }
}
