package dev.retry;

import dev.retry.internal.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;

/** Stands in for real time too. Timers run on the thread that lets time pass. */
final class World implements Clock.World {

  private record Timer(long due, long order, FutureTask<?> task) {}

  private final Queue<Timer> timers =
      new PriorityQueue<>(Comparator.comparingLong(Timer::due).thenComparingLong(Timer::order));
  private volatile long now;
  private long set;

  /** Whether setting a timer fails, as it does in a process that can start no thread. */
  volatile boolean refusesTimers;

  void pass(Duration time) {
    long end = now + time.toNanos();
    for (Timer next = nextBy(end); next != null; next = nextBy(end)) {
      now = Math.max(now, next.due());
      next.task().run();
    }
    now = Math.max(now, end);
  }

  private synchronized Timer nextBy(long end) {
    return timers.isEmpty() || timers.peek().due() > end ? null : timers.remove();
  }

  synchronized long pending() {
    return timers.stream().filter(timer -> !timer.task().isCancelled()).count();
  }

  @Override
  public long nanoTime() {
    return now;
  }

  @Override
  public void sleep(Duration wait, BooleanSupplier cancelled) {
    pass(wait);
  }

  @Override
  public synchronized Future<?> schedule(Duration wait, Runnable task) {
    if (refusesTimers) {
      throw new OutOfMemoryError("unable to create native thread");
    }
    var timer = new Timer(now + wait.toNanos(), set++, new FutureTask<>(task, null));
    timers.add(timer);
    return timer.task();
  }
}
