package dev.retry.internal.time;

import dev.retry.internal.Log;
import java.lang.System.Logger.Level;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Threads for work that may reach the user's code. The pool has no bound, because any task may
 * block, and may block on a task that has yet to start.
 */
final class WorkerPool {

  private final ThreadPoolExecutor threads;
  private final ScheduledThreadPoolExecutor timer;

  /** One worker takes a burst of quick tasks from this queue without a thread switch for each. */
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();

  /** These go first. If no thread can be started, the timer runs them. */
  private final Queue<Runnable> timeouts = new ConcurrentLinkedQueue<>();

  private final AtomicBoolean workerIsComing = new AtomicBoolean();
  private final AtomicBoolean timerIsWatching = new AtomicBoolean();
  private final AtomicBoolean warned = new AtomicBoolean();

  WorkerPool(ThreadFactory factory, int idleSeconds, ScheduledThreadPoolExecutor timer) {
    this.threads =
        new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, idleSeconds, TimeUnit.SECONDS, new SynchronousQueue<>(), factory);
    this.timer = timer;
  }

  /** Has a worker start the task, whatever the other workers are doing. */
  void execute(Runnable task) {
    tasks.add(task);
    callWorker();
  }

  /** As {@link #execute}, for the timeout of an attempt, which must fire even with no worker. */
  void executeTimeout(Runnable task) {
    timeouts.add(task);
    callWorker();
  }

  private void callWorker() {
    if ((tasks.isEmpty() && timeouts.isEmpty())
        || workerIsComing.get()
        || !workerIsComing.compareAndSet(false, true)) {
      return;
    }
    try {
      watch();
      threads.execute(this::work);
    } catch (OutOfMemoryError noThread) {
      workerIsComing.set(false);
      timer.execute(this::runTimeoutsWithoutWorker);
    }
  }

  private void work() {
    workerIsComing.set(false);
    for (Runnable task = next(); task != null; task = next()) {
      callWorker(); // This task may block, so another worker has to take the rest.
      var unused = Thread.interrupted();
      task.run();
    }
  }

  private @Nullable Runnable next() {
    Runnable timeout = timeouts.poll();
    return timeout != null ? timeout : tasks.poll();
  }

  /** A timeout interrupts its attempt, and that is what frees a blocked worker. */
  private void runTimeoutsWithoutWorker() {
    if (warned.compareAndSet(false, true)) {
      Log.line(
          Level.WARNING,
          "The process cannot start another thread, so retries wait until a worker is free."
              + " Timeouts still fire. Give blocking attempts an attempt-timeout or max-concurrent,"
              + " or raise the limit on threads.");
    }
    for (Runnable timeout = timeouts.poll(); timeout != null; timeout = timeouts.poll()) {
      timeout.run();
    }
  }

  /**
   * While there is work, the timer looks at the pool every second. It then tries again to start a
   * worker, and its own thread stays alive, which could not be started again at the limit.
   */
  private void watch() {
    if (!timerIsWatching.get() && timerIsWatching.compareAndSet(false, true)) {
      var unused = timer.schedule(this::look, 1, TimeUnit.SECONDS);
    }
  }

  private void look() {
    timerIsWatching.set(false);
    if (threads.getActiveCount() > 0) {
      watch();
    }
    callWorker();
  }
}
