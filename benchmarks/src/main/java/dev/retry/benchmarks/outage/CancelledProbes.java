package dev.retry.benchmarks.outage;

import dev.retry.CircuitBreaker;
import dev.retry.Retry;
import dev.retry.RetryBudget;
import dev.retry.benchmarks.report.Table;
import dev.retry.benchmarks.report.Targets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Callers that cancel the probes of an open circuit, at 100 calls/s. Some cancel a call when its
 * sibling fails or is refused, as {@code zip} does, and some cancel a call that hangs.
 */
final class CancelledProbes {

  /** A patience of null stands for callers that wait for any time, and a server that fails fast. */
  private record Callers(String name, int width, @Nullable Duration patience) {}

  private final World world = new World(1);
  private final CircuitBreaker breaker = CircuitBreaker.of(0.5);
  private final Retry retry =
      world.retry().budget(RetryBudget.of(0.1)).circuitBreaker(breaker).build();
  private final Callers callers;
  private final BadTime time;
  private int requestsInBadTime;
  private double lastSeenOpen;

  private CancelledProbes(Callers callers, int badSeconds) {
    this.callers = callers;
    this.time = new BadTime(badSeconds);
    for (int tick = 0; tick < 100 * time.withCalm(); tick++) {
      world.at(
          tick / 100.0, () -> lastSeenOpen = breaker.isOpen() ? world.seconds() : lastSeenOpen);
      if (tick % callers.width() == 0) {
        world.at(tick / 100.0, this::fanOut);
      }
    }
    world.run();
  }

  private void fanOut() {
    List<CompletableFuture<Boolean>> calls = new ArrayList<>();
    Runnable cancelAll = () -> List.copyOf(calls).forEach(call -> call.cancel(true));
    while (calls.size() < callers.width() && calls.stream().noneMatch(Future::isDone)) {
      CompletableFuture<Boolean> call = retry.callAsync(this::request);
      calls.add(call);
      var unused =
          call.whenComplete(
              (value, failure) -> {
                if (failure != null) {
                  cancelAll.run();
                }
              });
    }
    if (callers.patience() != null) {
      world.after(callers.patience(), cancelAll);
    }
  }

  /** A cancelled attempt opens no circuit, so a server that hangs first fails for a second. */
  private CompletableFuture<Boolean> request() {
    boolean bad = time.contains(world.seconds());
    requestsInBadTime += bad ? 1 : 0;
    boolean hangs = bad && callers.patience() != null && time.contains(world.seconds() - 1);
    return hangs ? new CompletableFuture<>() : world.request(() -> !bad);
  }

  static void compare(Targets targets) {
    var table =
        new Table(
            "Callers that cancel probes, at 100 calls/s",
            "Callers",
            "Requests in a 60 s outage",
            "Closed after it, at worst");
    for (Callers callers :
        List.of(
            new Callers("zip two calls", 2, null),
            new Callers("fan out to ten calls", 10, null),
            new Callers("cancel a hanging call after 50 ms", 1, Duration.ofMillis(50)),
            new Callers("cancel a hanging call after 200 ms", 1, Duration.ofMillis(200)),
            new Callers("cancel a hanging call after 2 s", 1, Duration.ofSeconds(2)),
            new Callers("zip, and cancel after 500 ms", 2, Duration.ofMillis(500)))) {
      int requests = new CancelledProbes(callers, 60).requestsInBadTime;
      double seconds =
          IntStream.range(60, 70)
              .mapToObj(outage -> new CancelledProbes(callers, outage))
              .mapToDouble(run -> run.lastSeenOpen - run.time.end())
              .max()
              .orElseThrow();
      table.row(callers.name(), Table.text("%,d", requests), Table.text("%.1f s", seconds));
      targets.under(callers.name() + ": requests in the outage", requests, 150);
      targets.atMost(callers.name() + ": seconds until closed", seconds, 11);
    }
    table.print();
  }
}
