package dev.retry.internal.call;

import dev.retry.RetryLimitExceededException;
import dev.retry.internal.Clock;
import dev.retry.internal.policy.Policy;
import dev.retry.internal.spi.AsyncCall;
import dev.retry.internal.spi.CallerContext;
import dev.retry.internal.spi.Channel;
import dev.retry.internal.spi.Invoker;
import dev.retry.internal.spi.PendingResult;
import dev.retry.internal.time.Threads;
import dev.retry.internal.time.Waiter;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a call without holding a thread, for any {@link Channel}.
 *
 * <p>Whichever thread settles the attempt or claims the wait has the call to itself, until it has
 * started the next attempt or wait. So completion, timer, cancellation and shutdown can race, and
 * none of the user's code runs under the lock.
 */
final class AsyncLoop<A> extends Call<A> implements AsyncCall, Waiter, Threads.Task {

  /** What the caller gets. */
  private record Answer(@Nullable Object value, @Nullable Throwable failure) {}

  private final Channel channel;
  private final CallerContext context;
  private final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();

  private volatile @Nullable AsyncAttempt running;
  private volatile boolean abandoned;

  // This object's lock guards these fields.
  private boolean waiting;
  private boolean due;
  private @Nullable Future<?> timer;

  AsyncLoop(
      RetryEngine engine, Invoker<A> invoker, A operation, Channel channel, CallerContext context) {
    super(
        engine,
        invoker,
        operation,
        channel.lookUp(PendingResult.ENCLOSING_ATTEMPT) instanceof EnclosingAttempt outer
            ? outer
            : EnclosingAttempt.current(),
        startTime(engine.current()));
    this.channel = channel;
    this.context = context;
  }

  @Override
  public void start() {
    // The subscriber's thread may lack what its context holds, so the context is entered now too.
    asCaller(this::firstStep);
  }

  /** As {@link #start}, on the thread that the context was taken from. */
  void startAsCaller() {
    deliver(firstStep());
  }

  private @Nullable Answer firstStep() {
    try {
      identify(engine.keyOf(invoker, operation), null);
    } catch (RuntimeException badKey) {
      return new Answer(null, badKey);
    }
    return advance(null);
  }

  void carryOn(@Nullable AsyncAttempt settled) {
    asCaller(() -> advance(settled));
  }

  /**
   * Runs a step in the caller's context. The answer is delivered outside that context, because
   * other callers may have callbacks on a shared result.
   */
  private void asCaller(Supplier<@Nullable Answer> step) {
    CallerContexts.withLoader(
        classLoader,
        () -> {
          // A coroutine reports its end while its attempt is still the thread's current attempt,
          // so clear the current attempt for this step.
          @Nullable Object[] cell = CurrentAttempt.cell();
          Object outer = CurrentAttempt.swap(cell, null);
          // The enclosing attempt also waits for this call's fallback and for what is chained to
          // it.
          EnclosingAttempt before = enclosing == null ? null : EnclosingAttempt.swap(enclosing);
          try {
            deliver(CallerContexts.within(context, step));
          } finally {
            if (enclosing != null) {
              EnclosingAttempt.swap(before);
            }
            CurrentAttempt.swap(cell, outer);
          }
        });
  }

  private void deliver(@Nullable Answer answer) {
    if (answer != null
        && !channel.deliver(answer.value(), answer.failure())
        && answer.failure() instanceof RetryLimitExceededException) {
      closeResult();
    }
  }

  /** Goes on until there is an answer, or until this thread no longer owns the call. */
  private @Nullable Answer advance(@Nullable AsyncAttempt first) {
    AsyncAttempt settled = first;
    while (!hasEnded()) {
      if (settled == null) {
        var next = new AsyncAttempt(this, engine.current(), nextNumber());
        if (tryToBegin(next)) {
          next.invoke(invoker, operation, false);
          if (!observe(next)) {
            return null;
          }
          settled = next;
        } else if (!hasEnded() && !beginWait(null)) {
          return null;
        }
        continue;
      }
      running = null;
      if (!settled.conclude()) {
        return null;
      }
      Duration wait = judge(settled);
      if (wait == null && !hasEnded()) {
        return settled.end() == AsyncAttempt.End.ABANDONED ? null : new Answer(settled.value, null);
      }
      settled = null;
      if (wait != null && !beginWait(wait)) {
        return null;
      }
    }
    return settled == null ? end() : answerOfFallback(settled);
  }

  /**
   * Returns whether the attempt is ready to be made. If not, the call has ended or has to queue.
   */
  private boolean tryToBegin(AsyncAttempt next) {
    try {
      boolean begun = tryToAdmit(next, abandoned || Thread.currentThread().isInterrupted());
      if (begun) {
        next.prepare(channel);
      }
      return begun;
    } catch (OutOfMemoryError noTimerThread) {
      if (!hasEnded()) {
        abandoned(next, noTimerThread);
      }
      return false;
    }
  }

  private boolean observe(AsyncAttempt attempt) {
    running = attempt;
    return attempt.observe(channel);
  }

  private @Nullable Duration judge(AsyncAttempt attempt) {
    if (attempt.end() == AsyncAttempt.End.NULL_RETURNED) {
      misbehaved(attempt, "the operation returned null in place of an asynchronous result", null);
    } else if (attempt.end() != AsyncAttempt.End.ABANDONED) {
      return after(attempt, invoker.accepted());
    } else if (attempt.hasEmitted()) {
      succeeded(attempt);
    } else {
      abandoned(attempt, null);
    }
    return null;
  }

  private @Nullable Answer end() {
    if (abandoned) {
      closeResult();
      return null;
    }
    Invoker.Recovery recovery = recovery();
    if (recovery == null) {
      return new Answer(null, failure());
    }
    var fallback = new AsyncAttempt(this, engine.current(), 0);
    try {
      fallback.value = recovery.recover();
    } catch (Throwable thrown) {
      fallback.failure = thrown;
    }
    return observe(fallback) ? answerOfFallback(fallback) : null;
  }

  private @Nullable Answer answerOfFallback(AsyncAttempt fallback) {
    running = null;
    fallback.conclude();
    if (fallback.end() == AsyncAttempt.End.NULL_RETURNED) {
      return new Answer(null, new IllegalStateException("The fallback returned null", endedWith()));
    }
    Throwable thrown = fallback.failure;
    return fallback.end() == AsyncAttempt.End.ABANDONED
        ? null
        : new Answer(fallback.value, thrown == null ? null : keeping(endedWith(), thrown));
  }

  @Override
  public void abandon() {
    abandoned = true;
    AsyncAttempt attempt = running;
    if (attempt != null) {
      attempt.abandon();
    }
    wake();
  }

  @Override
  boolean hasCallerLeft() {
    return abandoned;
  }

  @Override
  boolean isUnwanted() {
    return abandoned || super.isUnwanted();
  }

  /**
   * Begins a wait or, if the wait is null, joins the admission's queue. Returns true if this thread
   * still owns the call: it has ended, or the next attempt is to be made here and now.
   */
  private boolean beginWait(@Nullable Duration wait) {
    boolean cut;
    boolean over = false;
    Throwable noTimer = null;
    synchronized (this) {
      waiting = true;
      due = wait != null && wait.isZero();
      addWaiter(this);
      cut = mustWake();
      try {
        if (!cut && !due) {
          setTimer(wait);
        }
        over = due;
      } catch (Throwable thrown) {
        noTimer = thrown;
      }
      if (!waiting) {
        stopTimer(); // The clock itself has ended the call.
        return false;
      }
      if (cut || noTimer != null) {
        claim();
      }
    }
    if (noTimer != null) {
      cancel(noTimer);
    } else if (cut) {
      cutWait(abandoned);
    } else {
      return over && new HandOver().runsHere();
    }
    return true;
  }

  private void setTimer(@Nullable Duration wait) {
    if (wait == null) {
      // The answer may come on the thread of another call, and under a lock.
      queue(
          this,
          () -> {
            var unused = engine.current().realTime().schedule(Duration.ZERO, this);
          });
    } else {
      Clock clock = engine.current().clock;
      countWait(clock, wait);
      timer = clock.schedule(wait, this);
    }
  }

  /** The wait is over, or the admission should be asked again. */
  @Override
  public void run() {
    if (Thread.holdsLock(this)) {
      due = true; // A virtual clock has run this task from within beginWait().
    } else if (Threads.onTimer() && engine.current().executor != null) {
      Threads.execute(this); // An executor may block, or run the task on the calling thread.
    } else if (new HandOver().runsHere()) {
      carryOn(null);
    }
  }

  @Override
  public void wake() {
    if (Threads.onTimer()) {
      Threads.execute(this::wake); // Ending the call runs listeners and the caller's callbacks.
    } else if (claimIfCut()) {
      asCaller(
          () -> {
            cutWait(abandoned);
            return end();
          });
    }
  }

  private boolean mustWake() {
    return abandoned || isWaitCut(engine.current());
  }

  private synchronized boolean claimIfCut() {
    return waiting && mustWake() && claim();
  }

  private synchronized boolean claim() {
    if (!waiting) {
      return false;
    }
    waiting = false;
    removeWaiter(this);
    stopTimer();
    return true;
  }

  private void stopTimer() {
    if (timer != null) {
      timer.cancel(false);
      timer = null;
    }
  }

  /**
   * Ends the call in time even if the user's executor is busy for longer than the call has left.
   */
  private synchronized void wakeAtTimeLimit(Policy policy) {
    Duration left = timeLeft(policy);
    if (waiting && left != null && policy.clock == policy.realTime()) {
      timer = policy.clock.schedule(left, this::wake);
    }
  }

  /**
   * Gives the next attempt to the executor. The call counts as waiting until the executor runs this
   * task.
   */
  private final class HandOver implements Runnable {

    /** An executor that runs the task on this thread must not make the stack grow. */
    private volatile @Nullable Thread giving = Thread.currentThread();

    private boolean ranHere;

    /** Returns true if this thread owns the call again. */
    boolean runsHere() {
      Policy policy = engine.current();
      try {
        if (policy.executor == null) {
          Threads.execute(this);
        } else {
          wakeAtTimeLimit(policy);
          policy.executor.execute(this);
        }
      } catch (Throwable rejected) {
        if (claim()) {
          Threads.offTimer(() -> asCaller(() -> reject(rejected)));
        }
        return false;
      }
      giving = null;
      return ranHere && claim();
    }

    private @Nullable Answer reject(Throwable rejected) {
      cancel(rejected);
      return end();
    }

    @Override
    public void run() {
      if (giving == Thread.currentThread()) {
        ranHere = true;
      } else if (claim()) {
        carryOn(null);
      }
    }
  }
}
