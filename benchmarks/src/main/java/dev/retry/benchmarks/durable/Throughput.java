package dev.retry.benchmarks.durable;

import dev.retry.benchmarks.probe.Patience;
import dev.retry.benchmarks.probe.Size;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.jdbc.core.JdbcTemplate;

/** Calls per second: stored by one thread while the workers are held up, and then worked off. */
record Throughput(double stored, double run) {

  private static final int CALLS = Size.of(5000);

  static Throughput of(CallQueue queue, JdbcTemplate jdbc) {
    jdbc.execute("truncate " + queue.table()); // No dead rows from the round before.
    var gate = new CompletableFuture<Boolean>();
    var ran = new AtomicInteger();
    var allRan = new CompletableFuture<Boolean>();
    queue.onCall(
        () -> {
          gate.join();
          if (ran.incrementAndGet() == CALLS) {
            allRan.complete(true);
          }
        });
    long start = System.nanoTime();
    for (int i = 1; i < CALLS; i++) {
      queue.store("order " + i);
    }
    long opened = System.nanoTime();
    gate.complete(true);
    queue.store("the last, which wakes the poller");
    allRan.orTimeout(2, TimeUnit.MINUTES).join();
    Patience.require(
        "the table is empty",
        () -> jdbc.queryForList("select 1 from " + queue.table() + " limit 1").isEmpty());
    long end = System.nanoTime();
    if (ran.get() != CALLS) {
      throw new IllegalStateException(CALLS + " calls ran " + ran + " times");
    }
    return new Throughput(CALLS * 1e9 / (opened - start), CALLS * 1e9 / (end - opened));
  }

  double storedAndRun() {
    return 1 / (1 / stored + 1 / run);
  }
}
