package dev.retry.internal;

import dev.retry.RetryClock;
import dev.retry.internal.time.SystemClock;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** The methods behind {@link RetryClock}. */
public non-sealed interface Clock extends RetryClock {

  /** Monotonic time; only differences have a meaning. */
  long nanoTime();

  /** Blocks for a positive time, or until the thread is unparked and {@code cancelled} holds. */
  void sleep(Duration wait, BooleanSupplier cancelled);

  /**
   * Runs a task after a time, perhaps before this returns. The task must not run the user's code.
   */
  Future<?> schedule(Duration wait, Runnable task);

  /**
   * The time that has passed for every call. On a {@link Skipping} clock it leaves out the waits.
   */
  static long commonTime(Clock clock) {
    return clock instanceof Skipping skipping ? skipping.advanced.get() : clock.nanoTime();
  }

  /** The clock for timeouts and queues, which a virtual clock would end at once. */
  static Clock realTime(Clock clock) {
    return clock instanceof World ? clock : SystemClock.INSTANCE;
  }

  /** A clock whose waits return at once. A wait counts only for its call and those around that. */
  abstract class Skipping implements Clock {
    private final AtomicLong advanced;

    /** The counter holds the time that has passed apart from the waits. */
    protected Skipping(AtomicLong advanced) {
      this.advanced = advanced;
    }
  }

  /** A simulation's clock, which also stands in for real time. It never runs a task at once. */
  interface World extends Clock {}
}
