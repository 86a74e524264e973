package dev.retry.internal.time;

import dev.retry.internal.Clock;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Real time. */
public enum SystemClock implements Clock {
  INSTANCE;

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  // Parking leaves the interrupt flag alone and pins no virtual thread's carrier.
  @Override
  public void sleep(Duration wait, BooleanSupplier cancelled) {
    long left = Durations.nanos(wait);
    long end = System.nanoTime() + left;
    while (left > 0 && !cancelled.getAsBoolean()) {
      LockSupport.parkNanos(this, left);
      left = end - System.nanoTime();
    }
  }

  @Override
  public Future<?> schedule(Duration wait, Runnable task) {
    return Threads.schedule(Durations.nanos(wait), task);
  }
}
