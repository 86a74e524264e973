package dev.retry.internal;

import dev.retry.RetryClock;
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

  /** Runs a task that is quick and ours after a positive time, perhaps before this returns. */
  Future<?> schedule(Duration wait, Runnable task);

  /** The time that has passed for every call: on a {@link Skipping} clock, without the waits. */
  static long commonTime(Clock clock) {
    return clock instanceof Skipping skipping ? skipping.advanced.get() : clock.nanoTime();
  }

  /** A clock whose waits return at once. Each is time only for its own call and those around it. */
  abstract class Skipping implements Clock {
    private final AtomicLong advanced;

    /** The counter has the time that has passed by other means than waits. */
    protected Skipping(AtomicLong advanced) {
      this.advanced = advanced;
    }
  }

  /** A simulation's clock, which also stands in for real time. It never runs a task at once. */
  interface World extends Clock {}
}
