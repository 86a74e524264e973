package dev.retry.benchmarks.stress;

import static dev.retry.Strategy.constant;
import static dev.retry.Strategy.maxAttempts;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.retry.Attempt;
import dev.retry.Retry;
import dev.retry.benchmarks.contest.Flaky;
import dev.retry.benchmarks.probe.NewThreads;
import dev.retry.benchmarks.probe.Patience;
import dev.retry.benchmarks.probe.Size;
import dev.retry.benchmarks.report.Targets;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** 2,500 calls a second whose second attempts block for 2 ms: more than five threads' work. */
public final class Backlog {

  private static final int CALLS = Size.of(50_000);
  private static final long NANOS_APART = 400_000;
  private static final int WAIT_MILLIS = 10;

  private Backlog() {}

  public static void main(String[] args) {
    var threads = new NewThreads();
    Retry retry = Retry.of(maxAttempts(2, constant(ofMillis(WAIT_MILLIS))));
    retry.callAsyncWithAttempt(Backlog::attempt).join(); // Loads the classes.
    var succeeded = new AtomicInteger();
    double[] millis = new double[CALLS];
    long start = System.nanoTime();
    for (int i = 0; i < CALLS; i++) {
      int call = i;
      long due = start + i * NANOS_APART;
      LockSupport.parkNanos(due - System.nanoTime());
      var unused =
          retry
              .callAsyncWithAttempt(Backlog::attempt)
              .thenRun(
                  () -> {
                    millis[call] = (System.nanoTime() - due) / 1e6;
                    succeeded.incrementAndGet();
                  });
    }
    Patience.await(() -> succeeded.get() == CALLS);

    var targets = new Targets("Second attempts that block for 2 ms, at 2,500 calls/s");
    targets.exactly("calls that succeeded", succeeded.get(), CALLS);
    // The least is 12 ms. With a backlog, the last calls would take longest.
    double[] last = Arrays.stream(millis, CALLS - CALLS / 10, CALLS).sorted().toArray();
    targets.under("median ms per call, in the last tenth", last[last.length / 2], 50);
    targets.note(
        "most threads in the JVM", ManagementFactory.getThreadMXBean().getPeakThreadCount());
    Patience.await(() -> threads.count() == 0);
    targets.exactly("threads left when idle", (double) threads.count(), 0);
    targets.printAndExit();
  }

  private static CompletableFuture<String> attempt(Attempt attempt) throws InterruptedException {
    if (attempt.number() == 1) {
      return failedFuture(Flaky.FAILURE);
    }
    Thread.sleep(2);
    return completedFuture("done");
  }
}
