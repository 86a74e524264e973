package dev.retry.benchmarks.memory;

import static java.time.Duration.ofHours;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.retry.benchmarks.contest.AsyncOperation;
import dev.retry.benchmarks.contest.AsyncRetrier;
import dev.retry.benchmarks.contest.Contestant;
import dev.retry.benchmarks.contest.Flaky;
import dev.retry.benchmarks.probe.Heap;
import dev.retry.benchmarks.probe.NewThreads;
import dev.retry.benchmarks.probe.Patience;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What a contestant needs for many calls that have failed once and now wait for an hour. All share
 * one exception. The figures are for one call, and include the future that the caller holds.
 *
 * @param bytesLeft what stays once the futures have been cancelled and dropped
 * @param cpuNanos the calling thread's time to start and to cancel the call
 */
public record Footprint(double bytesHeld, double bytesLeft, long threads, double cpuNanos) {

  public static final int CALLS = 100_000;

  /** The target for {@link #bytesHeld}: what Resilience4j holds. */
  public static final int MOST_BYTES = 213;

  @SuppressWarnings("ReachabilityFenceUsage") // After a throw nothing is measured.
  public static Footprint of(Contestant contestant, int calls) {
    var threads = new NewThreads();
    var attempts = new AtomicInteger();
    AsyncOperation operation =
        () -> {
          attempts.incrementAndGet();
          return failedFuture(Flaky.FAILURE);
        };
    try (var retrier = new AsyncRetrier(contestant, ofHours(1))) {
      List<CompletableFuture<String>> futures = new ArrayList<>(calls);
      long before = Heap.liveBytes();
      long starting =
          cpuNanos(
              () -> {
                while (futures.size() < calls) {
                  futures.add(retrier.call(operation));
                }
              });
      Patience.require("every call has failed once", () -> attempts.get() == calls);
      double held = Heap.liveBytes() - before;
      if (futures.stream().anyMatch(CompletableFuture::isDone)) {
        throw new IllegalStateException(contestant.label() + " ended a call that should wait");
      }
      long started = threads.count();
      long cancelling = cpuNanos(() -> futures.forEach(future -> future.cancel(false)));
      futures.clear();
      double left = Heap.liveBytes() - before;
      Reference.reachabilityFence(futures); // Its array is part of the baseline.
      return new Footprint(
          held / calls, left / calls, started, (double) (starting + cancelling) / calls);
    }
  }

  private static long cpuNanos(Runnable work) {
    long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    work.run();
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start;
  }
}
