package dev.retry.durable.internal.run;

import dev.retry.spring.config.Logs;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.springframework.dao.DataAccessException;

/**
 * Runs a task again and again until it is closed. Between two runs it allocates nothing, and it
 * survives whatever a run throws. An executor's periodic task would end for good on a full heap.
 */
final class Repeater implements Runnable {

  private final String job;
  private final long pauseNanos;
  private final BooleanSupplier task;
  private final Alarm alarm = new Alarm();
  private volatile long lastRun = System.nanoTime();

  /** The task returns whether it has more to do at once. The job names it in messages. */
  Repeater(String job, Duration pause, BooleanSupplier task) {
    this.job = job;
    this.pauseNanos = pause.toNanos();
    this.task = task;
  }

  /** For a task that never has more to do at once. */
  static Repeater of(String job, Duration pause, Runnable task) {
    return new Repeater(
        job,
        pause,
        () -> {
          task.run();
          return false;
        });
  }

  /** Runs this on a daemon thread of its own, which is named after the job. */
  Repeater startAsDaemon() {
    SchedulerThreads.daemons("retry-durable-" + job + "-").newThread(this).start();
    return this;
  }

  @Override
  public void run() {
    while (!alarm.isClosed()) {
      boolean more = false;
      try {
        more = task.getAsBoolean();
        lastRun = System.nanoTime();
      } catch (Throwable failure) {
        report(failure);
      }
      if (!more) {
        alarm.sleep(pauseNanos);
      }
    }
  }

  /**
   * Polling already logs it when the database is away. All text is inside the {@code try}, because
   * the first use of a string literal allocates it.
   */
  private void report(Throwable failure) {
    try {
      String line = "The " + job + " of durable calls has failed, and will be tried again.";
      if (failure instanceof DataAccessException) {
        Logs.RETRY.debug(line, failure);
      } else {
        Logs.RETRY.error(line, failure);
      }
    } catch (Throwable heapIsFull) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  void wake() {
    alarm.ring();
  }

  void close() {
    alarm.close();
  }

  long nanosSinceLastRun() {
    return System.nanoTime() - lastRun;
  }
}
