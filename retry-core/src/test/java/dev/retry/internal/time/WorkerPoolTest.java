package dev.retry.internal.time;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Filter;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The pool in a process that is at its limit of threads. */
class WorkerPoolTest {

  private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1);
  private final Semaphore threadsLeft = new Semaphore(1);
  private final List<Thread> workers = new CopyOnWriteArrayList<>();
  private final WorkerPool pool = new WorkerPool(this::newThread, 1, timer);
  private final CountDownLatch laterTask = new CountDownLatch(1);
  private final Logger logger = Logger.getLogger("dev.retry");

  private Thread newThread(Runnable task) {
    if (!threadsLeft.tryAcquire()) {
      throw new OutOfMemoryError("unable to create native thread");
    }
    var worker = new Thread(task);
    workers.add(worker);
    return worker;
  }

  @AfterEach
  void stopTheThreads() {
    timer.shutdownNow();
    workers.forEach(Thread::interrupt);
    logger.setFilter(null);
  }

  /** Blocks the only worker until it is interrupted, and leaves that interrupt set. */
  private void blockTheWorker() throws InterruptedException {
    var blocking = new CountDownLatch(1);
    pool.execute(
        () -> {
          blocking.countDown();
          while (!Thread.currentThread().isInterrupted()) {
            LockSupport.park();
          }
        });
    assertThat(blocking.await(30, SECONDS)).isTrue();
  }

  @Test
  void aTimeoutFiresWhenEveryWorkerBlocksAndNoThreadCanBeStarted() throws Exception {
    blockTheWorker();
    pool.execute(laterTask::countDown);
    pool.executeTimeout(() -> workers.get(0).interrupt());

    assertThat(laterTask.await(30, SECONDS)).isTrue();
  }

  @Test
  void aTaskDoesNotInheritTheInterruptOfTheOneBefore() throws Exception {
    var interrupted = new CompletableFuture<Boolean>();
    blockTheWorker();
    pool.execute(() -> interrupted.complete(Thread.currentThread().isInterrupted()));
    workers.get(0).interrupt();

    assertThat(interrupted.get(30, SECONDS)).isFalse();
  }

  @Test
  void theShortageIsToldOnce() throws Exception {
    List<String> warnings = new CopyOnWriteArrayList<>();
    Filter recordsAndDrops = record -> !warnings.add(record.getMessage());
    logger.setFilter(recordsAndDrops);
    blockTheWorker();

    for (int timeout = 0; timeout < 2; timeout++) {
      var fired = new CountDownLatch(1);
      pool.executeTimeout(fired::countDown);
      assertThat(fired.await(30, SECONDS)).isTrue();
    }

    assertThat(warnings)
        .singleElement()
        .asString()
        .startsWith("The process cannot start another thread");
  }

  @Test
  void aWaitingTaskGetsAWorkerOnceAThreadCanBeStartedAgain() throws Exception {
    blockTheWorker();
    pool.execute(laterTask::countDown);
    // The timer has by then looked at the pool once in vain.
    var unused = timer.schedule(() -> threadsLeft.release(), 1, SECONDS);

    assertThat(laterTask.await(30, SECONDS)).isTrue();
    assertThat(workers).hasSize(2);
  }
}
