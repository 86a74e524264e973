package dev.retry.internal.time;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** The pool in a process that is at its limit of threads. */
class WorkerPoolTest {

  @Test
  void aTimeoutFiresWhenEveryWorkerBlocksAndNoThreadCanBeStarted() throws Exception {
    var timer = new ScheduledThreadPoolExecutor(1);
    var onlyWorker = new AtomicReference<Thread>();
    ThreadFactory oneThread =
        task -> {
          if (!onlyWorker.compareAndSet(null, new Thread(task))) {
            throw new OutOfMemoryError("unable to create native thread");
          }
          return onlyWorker.get();
        };
    var pool = new WorkerPool(oneThread, 1, timer);
    var blocking = new CountDownLatch(1);
    var laterTask = new CountDownLatch(1);
    try {
      pool.execute(
          () -> {
            blocking.countDown();
            while (!Thread.interrupted()) {
              LockSupport.park();
            }
          });
      assertThat(blocking.await(30, SECONDS)).isTrue();
      pool.execute(laterTask::countDown);
      pool.executeTimeout(() -> onlyWorker.get().interrupt());

      assertThat(laterTask.await(30, SECONDS)).isTrue();
    } finally {
      timer.shutdownNow();
    }
  }
}
