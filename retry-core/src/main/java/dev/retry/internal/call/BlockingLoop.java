package dev.retry.internal.call;

import dev.retry.Retry;
import dev.retry.Strategy;
import dev.retry.internal.Clock;
import dev.retry.internal.limit.Circuit;
import dev.retry.internal.policy.ArgumentChecks;
import dev.retry.internal.policy.Policy;
import dev.retry.internal.spi.Guard;
import dev.retry.internal.spi.Invoker;
import dev.retry.internal.time.Waiter;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs a call on the caller's thread. A first attempt that no limit can hold back runs without any
 * object, so a success allocates nothing. The loop's object is made once the call needs one.
 */
public final class BlockingLoop<A> extends Call<A> implements Waiter {

  private final Thread thread = Thread.currentThread();
  private final @Nullable Predicate<@Nullable Object> accepted;
  private volatile boolean shouldAskAgain;

  private BlockingLoop(
      RetryEngine engine,
      @Nullable Strategy bare,
      Invoker<A> invoker,
      A operation,
      @Nullable Predicate<@Nullable Object> accepted,
      long startTime) {
    super(
        bare == null ? engine : RetryEngine.of(bare),
        invoker,
        operation,
        EnclosingAttempt.current(),
        startTime);
    this.accepted = accepted;
  }

  /**
   * Runs a lambda that takes no attempt. With nothing to ask before its first attempt and nobody to
   * tell after it, that attempt is a bare call, which costs little more than a hand-written loop.
   */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"}) // T may be nullable.
  public static <T extends @Nullable Object> T callLambda(
      RetryEngine engine, @Nullable Strategy bare, LambdaInvoker invoker, Object operation) {
    if (!engine.ignoresFirstSuccess || Thread.currentThread().isInterrupted()) {
      return call(engine, bare, invoker, operation, null);
    }
    ArgumentChecks.notNull("operation", operation);
    try {
      return (T) invoker.attempt(operation, null);
    } catch (Throwable failure) {
      return (T)
          new BlockingLoop<>(engine, bare, invoker, operation, null, UNTIMED)
              .runAfterFirst(engine.current(), null, null, null, null, failure, null);
    }
  }

  /**
   * Runs a call. It throws the operation's checked exceptions, which the public method that calls
   * it declares.
   *
   * <p>This method has to stay within 325 bytes of bytecode. HotSpot inlines nothing larger, and a
   * successful call then takes about three times as long.
   *
   * @param bare a strategy that is called without a {@link Retry}; the engine is then {@link
   *     RetryEngine#PLAIN}
   */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"}) // T may be nullable.
  public static <A, T extends @Nullable Object> T call(
      RetryEngine engine,
      @Nullable Strategy bare,
      Invoker<A> invoker,
      A operation,
      @Nullable Predicate<@Nullable Object> accepted) {
    ArgumentChecks.notNull("operation", operation);
    Policy policy = engine.current();
    long startTime = startTime(policy);
    String key = engine.keyOf(invoker, operation);
    Circuit.Permit permit = ApplicableLimits.closedCircuitPermit(policy, engine.withoutKey());
    if (key != null || needsObjects(engine, policy, invoker, permit)) {
      return (T)
          new BlockingLoop<>(engine, bare, invoker, operation, accepted, startTime).runAll(key);
    }

    // This does what RunningAttempt.invoke does, without its objects.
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
      watch = failure != null || accepted != null ? watch.keep() : watch;
      watch.exit();
    }
    String id =
        cell != null && CurrentAttempt.swap(cell, outer) instanceof String made ? made : null;
    Rejection rejection = failure == null ? Rejection.of(value, accepted) : null;
    if (failure == null && rejection == null) {
      ApplicableLimits.succeeded(policy, engine.withoutKey(), permit);
      policy.reportFirstSuccess(id);
      return (T) value;
    }

    return (T)
        new BlockingLoop<>(engine, bare, invoker, operation, accepted, startTime)
            .runAfterFirst(policy, id, permit, watch, value, failure, rejection);
  }

  private static boolean needsObjects(
      RetryEngine engine, Policy policy, Invoker<?> invoker, Circuit.@Nullable Permit permit) {
    return policy.watchesFirstAttempt()
        || ApplicableLimits.limitFirstAttempt(policy, engine.withoutKey(), permit)
        || invoker.needsAttempt()
        || policy.isCancelled()
        || Thread.currentThread().isInterrupted();
  }

  private @Nullable Object runAll(@Nullable String key) {
    identify(key, null);
    return run(null);
  }

  /**
   * Makes a {@link RunningAttempt} for a first attempt that ran without one, acts on its failure,
   * and runs the rest of the call.
   */
  private @Nullable Object runAfterFirst(
      Policy policy,
      @Nullable String id,
      Circuit.@Nullable Permit permit,
      Guard.@Nullable Watch watch,
      @Nullable Object value,
      @Nullable Throwable failure,
      @Nullable Rejection rejection) {
    identify(null, id);
    Admission limits = permit == null ? null : admissionUnder(policy);
    if (permit != null && limits != null) {
      limits.takeOver(policy, permit);
    }
    var first = new RunningAttempt(this, policy, 1);
    start(first);
    first.value = value;
    first.failure = failure;
    first.watch = watch;
    return run(failed(first, rejection));
  }

  private @Nullable Object run(@Nullable Duration firstWait) {
    try {
      Duration wait = firstWait;
      while (!hasEnded()) {
        RunningAttempt attempt = awaitAttempt(wait);
        if (attempt != null) {
          attempt.invokeBlocking(invoker, operation);
          wait = after(attempt, accepted);
          if (wait == null && !hasEnded()) {
            return attempt.value;
          }
        }
      }
    } finally {
      closeAdmission(); // Even a StackOverflowError in our own code must not lose a place.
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

  /**
   * Sleeps for the wait, and then blocks until the limits admit the next attempt. Returns null if
   * the call ends meanwhile.
   */
  private @Nullable RunningAttempt awaitAttempt(@Nullable Duration wait) {
    if (wait != null && !wait.isZero()) {
      sleep(wait);
    }
    RunningAttempt attempt = tryToBegin();
    while (attempt == null && !hasEnded()) {
      awaitAdmission();
      attempt = tryToBegin();
    }
    return attempt;
  }

  private void sleep(Duration wait) {
    addWaiter(this);
    try {
      Clock clock = engine.current().clock;
      clock.sleep(wait, this::mustWake);
      countWait(clock, wait);
    } finally {
      removeWaiter(this);
    }
  }

  private void awaitAdmission() {
    shouldAskAgain = false;
    addWaiter(this);
    try {
      queue(
          this,
          () -> {
            shouldAskAgain = true;
            wake();
          });
      while (!shouldAskAgain && !mustWake()) {
        LockSupport.park(this);
      }
    } finally {
      removeWaiter(this);
    }
  }

  private @Nullable RunningAttempt tryToBegin() {
    var attempt = new RunningAttempt(this, engine.current(), nextNumber());
    return tryToAdmit(attempt, thread.isInterrupted()) ? attempt : null;
  }

  @Override
  boolean hasCallerLeft() {
    return thread.isInterrupted();
  }

  private boolean mustWake() {
    return thread.isInterrupted() || isWaitCut(engine.current());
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
