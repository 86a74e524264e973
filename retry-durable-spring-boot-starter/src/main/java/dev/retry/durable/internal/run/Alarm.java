package dev.retry.durable.internal.run;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Lets one thread sleep until another rings. It takes no lock and allocates nothing. */
final class Alarm {

  private volatile @Nullable Thread sleeper;
  private volatile boolean rung;
  private volatile boolean closed;

  /** Returns at once if the alarm has rung since the last sleep. */
  void sleep(long nanos) {
    long end = System.nanoTime() + nanos;
    sleeper = Thread.currentThread();
    for (long left = nanos; left > 0 && !rung && !closed; left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
      Thread.interrupted(); // Only closing ends the loops that sleep here.
    }
    sleeper = null;
    rung = false;
  }

  void ring() {
    rung = true;
    LockSupport.unpark(sleeper);
  }

  void close() {
    closed = true;
    ring();
  }

  boolean isClosed() {
    return closed;
  }
}
