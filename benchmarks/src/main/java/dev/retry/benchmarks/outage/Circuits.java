package dev.retry.benchmarks.outage;

import dev.retry.CircuitBreaker;
import dev.retry.Retry;
import dev.retry.RetryBudget;
import dev.retry.benchmarks.report.Table;
import dev.retry.benchmarks.report.Targets;
import java.time.Duration;
import java.util.stream.IntStream;

/** What a circuit breaker beside the budget saves and costs, at 100 calls/s that fail at once. */
final class Circuits {

  private static final int NO_BREAKER = 0;
  private static final int DEFAULT_WINDOW = 20;

  private final World world = new World(1);
  private final BadTime time;
  private final Traffic traffic;
  private int requestsInBadTime;
  private double lastSeenOpen;

  private Circuits(int badSeconds, double failureRate, int window) {
    time = new BadTime(badSeconds);
    Retry.Builder settings = world.retry().budget(RetryBudget.of(0.1));
    if (window != NO_BREAKER) {
      var breaker = CircuitBreaker.of(0.5, window, Duration.ofSeconds(10));
      settings.circuitBreaker(breaker);
      for (int tick = 0; tick <= 100 * time.withCalm(); tick++) {
        world.at(
            tick / 100.0, () -> lastSeenOpen = breaker.isOpen() ? world.seconds() : lastSeenOpen);
      }
    }
    traffic =
        Traffic.run(
            world,
            settings,
            100 * time.withCalm(),
            time.withCalm(),
            attempt -> world.request(() -> serve(failureRate)));
  }

  private boolean serve(double failureRate) {
    boolean bad = time.contains(world.seconds());
    requestsInBadTime += bad ? 1 : 0;
    return !(bad && world.happens(failureRate));
  }

  private double secondsToClose() {
    return lastSeenOpen - time.end();
  }

  static void compare(Targets targets) {
    var table =
        new Table(
            "3 attempts and a budget of 10%, at 100 calls/s",
            "Breaker at 50%",
            "Requests in a 60 s outage",
            "Closed after it, at worst",
            "Success when 10% of attempts fail",
            "When 20% fail");
    for (int window : new int[] {NO_BREAKER, DEFAULT_WINDOW, 100}) {
      int requests = new Circuits(60, 1, window).requestsInBadTime;
      // It depends on when between two probes the service comes back.
      double seconds =
          IntStream.range(60, 70)
              .mapToDouble(outage -> new Circuits(outage, 1, window).secondsToClose())
              .max()
              .orElseThrow();
      table.row(
          window == NO_BREAKER ? "none" : "window of " + window,
          Table.text("%,d", requests),
          window == NO_BREAKER ? "" : Table.text("%.1f s", seconds),
          success(0.1, window),
          success(0.2, window));
      if (window == DEFAULT_WINDOW) {
        targets.under("requests in a 60 s outage, with a breaker", requests, 60);
        targets.atMost("seconds from the recovery until the circuit is closed", seconds, 11);
      }
    }
    table.print();
  }

  private static String success(double failureRate, int window) {
    var run = new Circuits(600, failureRate, window);
    return Table.text("%.1f%%", run.traffic.begunIn(run.time).percentSucceeded());
  }
}
