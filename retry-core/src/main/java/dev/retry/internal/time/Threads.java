package dev.retry.internal.time;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The library's own threads: one timer, which only hands tasks on, and workers for the user's code.
 * All are daemons that start on first use and end when they are idle.
 */
public final class Threads {

  private static final int IDLE_SECONDS = 5;

  private static final AtomicInteger workerNumber = new AtomicInteger();

  private static final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, TimerThread::new);

  private static final WorkerPool workers =
      new WorkerPool(
          task -> new OwnThread(task, "retry-worker-" + workerNumber.incrementAndGet()),
          IDLE_SECONDS,
          timer);

  static {
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(IDLE_SECONDS, SECONDS);
    timer.allowCoreThreadTimeOut(true);
  }

  private Threads() {}

  /** Runs a task on the timer, so the task must be quick and must not run the user's code. */
  public static Future<?> schedule(long nanos, Runnable task) {
    return task instanceof Task own
        ? timer.schedule((Callable<?>) own, nanos, NANOSECONDS)
        : timer.schedule(task, nanos, NANOSECONDS);
  }

  public static boolean onTimer() {
    return Thread.currentThread() instanceof TimerThread;
  }

  /** Has a worker start the task, whatever the other workers are doing. */
  public static void execute(Runnable task) {
    workers.execute(task);
  }

  /** Runs a task that may reach the user's code: on this thread, unless this is the timer. */
  public static void offTimer(Runnable task) {
    if (onTimer()) {
      execute(task);
    } else {
      task.run();
    }
  }

  /** As {@link #offTimer}, for a timeout. It also fires when the process can start no thread. */
  public static void fireTimeout(Runnable task) {
    if (onTimer()) {
      workers.executeTimeout(task);
    } else {
      task.run();
    }
  }

  /** A task that the timer can keep without a wrapper, which saves 24 bytes for each. */
  public interface Task extends Runnable, Callable<Boolean> {
    @Override
    default Boolean call() {
      run();
      return true;
    }
  }

  /** A thread that inherits nothing from whichever caller happened to start it. */
  private static class OwnThread extends Thread {
    OwnThread(Runnable task, String name) {
      super(null, task, name, 0, false);
      setDaemon(true);
      setContextClassLoader(Threads.class.getClassLoader());
    }
  }

  private static final class TimerThread extends OwnThread {
    TimerThread(Runnable task) {
      super(task, "retry-timer");
    }
  }
}
