package dev.retry.internal.time;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Ends an application's waits in two steps. It runs on real time, whatever the calls' clock. */
public final class Shutdown {

  private final Set<Waiter> waiters = ConcurrentHashMap.newKeySet();
  private final AtomicInteger endedCalls = new AtomicInteger();
  private @Nullable Future<?> graceTimer;
  private volatile long deadline;
  private volatile boolean begun;
  private volatile boolean ended;

  /**
   * Cancels every wait, present or future, that would end more than {@code grace} from now. Only
   * the first call counts: a later deadline would let a wait that was cut short go on to retry.
   */
  public void begin(Duration grace) {
    synchronized (this) {
      if (!begun) {
        deadline = System.nanoTime() + Durations.nanos(grace);
        begun = true;
      }
    }
    wakeAll();
    if (!waiters.isEmpty()) {
      wakeAtDeadline();
    }
  }

  /** Cancels every wait and every retry from now on. */
  public void end() {
    synchronized (this) {
      ended = true;
      if (graceTimer != null) {
        graceTimer.cancel(false);
      }
    }
    wakeAll();
  }

  private void wakeAll() {
    waiters.forEach(Waiter::wake);
  }

  /**
   * Has every waiting call look at its settings again. That happens on workers, because a call that
   * ends runs its fallback.
   */
  public void settingsChanged() {
    waiters.forEach(waiter -> Threads.execute(waiter::wake));
  }

  /** A queued call cannot tell beforehand whether it will outlast the grace. */
  private synchronized void wakeAtDeadline() {
    if (graceTimer == null && !ended) {
      graceTimer = Threads.schedule(deadline - System.nanoTime() + 1, this::wakeAll);
    }
  }

  public void countEnded() {
    endedCalls.incrementAndGet();
  }

  /** How many calls the shutdown has ended. Calls that it has just woken get a second to end. */
  public int ended() {
    for (int millis = 0; millis < 1000 && ended && !waiters.isEmpty(); millis++) {
      LockSupport.parkNanos(1_000_000);
    }
    return endedCalls.get();
  }

  public boolean hasBegun() {
    return begun || ended;
  }

  /** Whether a wait that ends at this {@link System#nanoTime()} is cancelled. */
  public boolean cancels(long waitEnd) {
    return ended || (begun && waitEnd - deadline > 0);
  }

  public void add(Waiter waiter) {
    waiters.add(waiter);
    if (begun) {
      wakeAtDeadline();
    }
  }

  public void remove(Waiter waiter) {
    waiters.remove(waiter);
  }
}
