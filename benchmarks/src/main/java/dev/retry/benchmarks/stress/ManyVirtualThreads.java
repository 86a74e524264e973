package dev.retry.benchmarks.stress;

import static dev.retry.Strategy.constant;
import static dev.retry.Strategy.maxAttempts;
import static java.time.Duration.ofHours;

import dev.retry.Cancellation;
import dev.retry.Retry;
import dev.retry.RetryCancelledException;
import dev.retry.benchmarks.contest.Flaky;
import dev.retry.benchmarks.probe.Heap;
import dev.retry.benchmarks.probe.NewThreads;
import dev.retry.benchmarks.probe.Patience;
import dev.retry.benchmarks.probe.Size;
import dev.retry.benchmarks.report.Targets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** 100,000 virtual threads wait in blocking calls at once, which they cannot if a wait pins. */
public final class ManyVirtualThreads {

  private static final int THREADS = Size.of(100_000);

  private ManyVirtualThreads() {}

  public static void main(String[] args) throws ReflectiveOperationException {
    if (Runtime.version().feature() < 21) {
      System.out.println("\nSKIPPED: virtual threads need a JAVA_HOME of Java 21 or later");
      return;
    }
    var targets = new Targets("Virtual threads on Java " + Runtime.version().feature());
    var platformThreads = new NewThreads();
    Cancellation cancellation = Cancellation.create();
    Retry retry = Retry.of(maxAttempts(2, constant(ofHours(1)))).cancelledBy(cancellation);
    var cancelled = new AtomicInteger();
    Runnable call =
        () -> {
          try {
            retry.call(new Flaky(1, 1)::get);
          } catch (RetryCancelledException expected) {
            cancelled.incrementAndGet();
          }
        };

    long before = Heap.liveBytes();
    List<Thread> threads = new ArrayList<>();
    // By reflection, because this module compiles for Java 17.
    var start = Thread.class.getMethod("startVirtualThread", Runnable.class);
    while (threads.size() < THREADS) {
      threads.add((Thread) start.invoke(null, call));
    }
    Patience.await(() -> waiting(threads) == THREADS);
    targets.exactly("waiting at once", waiting(threads), THREADS);
    targets.note("bytes each, with the thread", (double) (Heap.liveBytes() - before) / THREADS);
    targets.atMost(
        "platform threads started",
        (double) platformThreads.count(),
        Runtime.getRuntime().availableProcessors() + 4);

    long cancelledAt = System.nanoTime();
    cancellation.cancel();
    Patience.await(() -> cancelled.get() == THREADS);
    targets.exactly("ended by one cancellation", cancelled.get(), THREADS);
    targets.note("seconds to end them", (System.nanoTime() - cancelledAt) / 1e9);
    targets.printAndExit();
  }

  private static int waiting(List<Thread> threads) {
    return (int) threads.stream().filter(t -> t.getState() == Thread.State.TIMED_WAITING).count();
  }
}
