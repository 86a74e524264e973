package dev.retry.benchmarks.stress;

import static dev.retry.Strategy.constant;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.retry.Cancellation;
import dev.retry.Retry;
import dev.retry.benchmarks.contest.Flaky;
import dev.retry.benchmarks.probe.Heap;
import dev.retry.benchmarks.probe.NewThreads;
import dev.retry.benchmarks.probe.Patience;
import dev.retry.benchmarks.probe.Size;
import dev.retry.benchmarks.report.Targets;
import dev.retry.test.VirtualClock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** A million calls that each wait under one long-lived {@link Cancellation} leave nothing on it. */
public final class SharedCancellation {

  private static final int CALLS = Size.of(1_000_000);
  private static final int BATCH = 1000;

  // Static, so that it outlives the measurement. With a deadline, each wait also registers a timer.
  private static final Cancellation SHARED = Cancellation.after(ofDays(1));

  private final VirtualClock clock = new VirtualClock();
  private final Retry blocking = Retry.builder(constant(ofMillis(1))).clock(clock).build();
  private final Retry brief = Retry.of(constant(ofMillis(1)));
  private final Retry endless = Retry.of(constant(ofHours(1)));

  private SharedCancellation() {}

  public static void main(String[] args) {
    var threads = new NewThreads();
    var run = new SharedCancellation();
    run.batch();
    long before = idleBytes(threads);
    int ended = 0;
    for (int i = 0; i < CALLS / BATCH; i++) {
      ended += run.batch();
    }
    double left = idleBytes(threads) - before;
    var targets = new Targets("Many calls on one Cancellation");
    targets.exactly("calls ended", ended, CALLS);
    targets.under("bytes left per call", left / CALLS, 0.25);
    targets.printAndExit();
  }

  /** The library's workers come and go, and are not left on the cancellation. */
  private static long idleBytes(NewThreads threads) {
    Patience.require("the library's threads have ended", () -> threads.count() == 0);
    return Heap.liveBytes();
  }

  /** Ends calls in four ways, directly on the cancellation and on children of it. */
  private int batch() {
    List<CompletableFuture<String>> calls = new ArrayList<>();
    for (int i = 0; i < BATCH / 4; i++) {
      Cancellation cancellation = i % 2 == 0 ? SHARED : SHARED.child();
      calls.add(completedFuture(blocking.cancelledBy(cancellation).call(new Flaky(1, 1)::get)));
      calls.add(failOnce(brief, cancellation));

      CompletableFuture<String> abandoned = failOnce(endless, cancellation);
      abandoned.cancel(false);
      calls.add(abandoned);

      Cancellation child = cancellation.child();
      calls.add(failOnce(endless, child));
      child.cancel();
    }
    Patience.require("the calls have ended", () -> calls.stream().allMatch(Future::isDone));
    clock.reset();
    return calls.size();
  }

  private static CompletableFuture<String> failOnce(Retry retry, Cancellation cancellation) {
    var flaky = new Flaky(1, 1);
    return retry.cancelledBy(cancellation).callAsync(() -> completedFuture(flaky.get()));
  }
}
