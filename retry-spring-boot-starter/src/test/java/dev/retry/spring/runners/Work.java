package dev.retry.spring.runners;

import static dev.retry.spring.runners.Patience.eventually;

import dev.retry.RetryLimitExceededException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** What a method's attempts and its fallback do. A step is a value, or a failure to raise. */
public final class Work {

  /** How a step reaches the runner. */
  public enum Timing {
    /** The method itself throws. */
    THROWN,
    /** The method returns a result that is complete. */
    READY,
    /** Another thread completes the result once the runner listens to it. */
    LATER
  }

  /** The step that returns null in place of an asynchronous result. */
  public static final Object NO_RESULT = new Object();

  /** The thread that completes results. */
  public static final ExecutorService REMOTE = Executors.newSingleThreadExecutor();

  /** Runs in each attempt and in the fallback. */
  public volatile Runnable probe = () -> {};

  public volatile Object fallbackStep = "fallback";
  public volatile RetryLimitExceededException fallbackSaw;

  /** The threads that have evaluated the key's expression. */
  public final List<Thread> keyReaders = new CopyOnWriteArrayList<>();

  private volatile Object key;
  private final Timing timing;
  private final Object[] steps;
  private final AtomicInteger attempts = new AtomicInteger();

  /** The last step repeats. One that is a future is returned as it is. */
  public Work(Timing timing, Object... steps) {
    this.timing = timing;
    this.steps = steps;
  }

  public static Work failing() {
    return new Work(Timing.LATER, new Failure(1));
  }

  public static Work succeeding() {
    return new Work(Timing.READY, "ok");
  }

  /** Each attempt is answered with a 429 and {@code Retry-After: 20}. */
  public static Work throttled() {
    return new Work(Timing.LATER, new Failure(App.THROTTLED));
  }

  public Work withKey(Object value) {
    key = value;
    return this;
  }

  public Object getKey() {
    keyReaders.add(Thread.currentThread());
    return key;
  }

  public int attempts() {
    return attempts.get();
  }

  public CompletableFuture<?> attempt() throws Exception {
    return take(steps[Math.min(attempts.incrementAndGet(), steps.length) - 1]);
  }

  public CompletableFuture<?> fallback(RetryLimitExceededException limit) throws Exception {
    fallbackSaw = limit;
    return take(fallbackStep);
  }

  private CompletableFuture<?> take(Object step) throws Exception {
    probe.run();
    if (step == NO_RESULT) {
      return null;
    }
    if (step instanceof CompletableFuture<?> given) {
      return given;
    }
    if (timing == Timing.THROWN && step instanceof Exception failure) {
      throw failure;
    }
    var result = new CompletableFuture<>();
    if (timing == Timing.LATER) {
      REMOTE.execute(
          () -> {
            eventually(() -> result.isDone() || result.getNumberOfDependents() > 0);
            complete(result, step);
          });
    } else {
      complete(result, step);
    }
    return result;
  }

  private static void complete(CompletableFuture<Object> result, Object step) {
    if (step instanceof Throwable failure) {
      result.completeExceptionally(failure);
    } else {
      result.complete(step);
    }
  }
}
