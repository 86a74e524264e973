package dev.retry.internal.time;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The library's own threads: one timer, which only hands tasks on, and workers for the user's code.
 * All are daemons that start on first use and end when idle.
 */
public final class Threads {

  private static final int IDLE_SECONDS = 5;

  private static final AtomicInteger workerNumber = new AtomicInteger();

  private static final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, TimerThread::new);

  /**
   * The pool is the JDK's cached one, since any attempt may block, and on one that is still due.
   */
  private static final ThreadPoolExecutor workers =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_SECONDS,
          SECONDS,
          new SynchronousQueue<>(),
          task -> new OwnThread(task, "retry-worker-" + workerNumber.incrementAndGet()));

  /** Lets a worker take a burst of quick tasks without a thread switch for each. */
  private static final Queue<Runnable> due = new ConcurrentLinkedQueue<>();

  private static final AtomicBoolean workerIsComing = new AtomicBoolean();

  static {
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(IDLE_SECONDS, SECONDS);
    timer.allowCoreThreadTimeOut(true);
  }

  private Threads() {}

  /** The task runs on the timer, so it must be quick and ours. */
  public static Future<?> schedule(long nanos, Runnable task) {
    return task instanceof Task own
        ? timer.schedule((Callable<?>) own, nanos, NANOSECONDS)
        : timer.schedule(task, nanos, NANOSECONDS);
  }

  public static boolean onTimer() {
    return Thread.currentThread() instanceof TimerThread;
  }

  /** Has a worker start the task, whatever the others are doing. */
  public static void execute(Runnable task) {
    due.add(task);
    callWorker();
  }

  private static void callWorker() {
    if (!due.isEmpty() && !workerIsComing.get() && workerIsComing.compareAndSet(false, true)) {
      try {
        workers.execute(Threads::work);
      } catch (OutOfMemoryError noThread) {
        workerIsComing.set(false);
        var unused = timer.schedule(Threads::callWorker, 1, SECONDS);
      }
    }
  }

  private static void work() {
    workerIsComing.set(false);
    for (Runnable task = due.poll(); task != null; task = due.poll()) {
      callWorker(); // For the rest, in case this one blocks.
      var unused = Thread.interrupted();
      task.run();
    }
  }

  /** Runs a task that may reach the user's code: here, unless this is the timer. */
  public static void offTimer(Runnable task) {
    if (onTimer()) {
      execute(task);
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

  /** Inherits nothing from whichever caller happened to start it. */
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
