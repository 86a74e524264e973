package dev.retry.benchmarks.outage;

import static java.time.Duration.ofSeconds;

import dev.retry.CircuitBreaker;
import dev.retry.Retry;
import dev.retry.RetryBudget;
import dev.retry.benchmarks.outage.Traffic.Call;
import dev.retry.benchmarks.report.Table;
import dev.retry.benchmarks.report.Targets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/**
 * A server that hangs for 30 s and then works off its queue, so that it is the slower the more it
 * has been sent. It does not notice that a caller has left.
 */
final class Overload {

  private static final BadTime HANG = new BadTime(30);
  private static final int SECONDS = 150;
  private static final int CALLS_PER_SECOND = 100;
  private static final int CAPACITY_PER_SECOND = 150;

  /** A later answer is of no use to the caller. */
  private static final int PATIENCE_SECONDS = 10;

  private final World world = new World(1);
  private final String label;
  private final Traffic traffic;
  private double busyUntil;

  private Overload(String label, UnaryOperator<Retry.Builder> protection) {
    this.label = label;
    this.traffic =
        Traffic.run(
            world,
            protection.apply(world.retry()),
            CALLS_PER_SECOND * SECONDS,
            SECONDS,
            attempt -> request());
  }

  private CompletableFuture<Boolean> request() {
    var response = new CompletableFuture<Boolean>();
    world.send(
        () -> {
          double start = Math.max(world.seconds(), busyUntil);
          busyUntil =
              (HANG.contains(start) ? HANG.end() : start) + world.about(1.0 / CAPACITY_PER_SECOND);
          world.at(busyUntil, () -> world.send(() -> response.complete(true)));
        });
    return response;
  }

  static Plot compare(Targets targets) {
    UnaryOperator<Retry.Builder> timeout = settings -> settings.attemptTimeout(ofSeconds(2));
    UnaryOperator<Retry.Builder> budget =
        settings -> timeout.apply(settings).budget(RetryBudget.of(0.1));
    var all =
        new Overload(
            "+ breaker", settings -> budget.apply(settings).circuitBreaker(CircuitBreaker.of(0.5)));
    var table =
        new Table(
            "A server that can do 150 requests/s gets 100 calls/s, and hangs for 30 s",
            "3 attempts",
            "Requests during the hang",
            "Slowest call",
            "Most calls waiting",
            "Calls not answered in 10 s",
            "Normal again after");
    List<Plot.Panel> panels = new ArrayList<>();
    for (Overload run :
        List.of(
            new Overload("retries only", settings -> settings),
            new Overload("+ timeout", timeout),
            new Overload("+ budget", budget),
            all)) {
      table.row(run.cells());
      panels.add(new Plot.Panel(run.label, run.answers(), run.traffic.load(SECONDS)));
    }
    table.print();
    // One probe may time out just as the server comes back.
    targets.atMost("seconds until normal after a hang, with all three", all.recovery(), 13);
    return new Plot(
        "The server hangs from 20 to 50 s, and then works off its queue",
        "calls answered in time, per second",
        "requests per second",
        panels);
  }

  private String[] cells() {
    List<Call> calls = traffic.calls();
    long requests =
        calls.stream().flatMap(call -> call.requests().stream()).filter(HANG::contains).count();
    return new String[] {
      label,
      Table.text("%,d", requests),
      Table.text("%.1f s", calls.stream().mapToDouble(Call::seconds).max().orElseThrow()),
      Table.text("%,d", mostWaiting()),
      Table.text("%,d", calls.stream().filter(call -> !isInTime(call)).count()),
      HANG.end() + recovery() > SECONDS - 1 ? "never" : Table.text("%.0f s", recovery())
    };
  }

  private static boolean isInTime(Call call) {
    return call.succeeded() && call.seconds() <= PATIENCE_SECONDS;
  }

  /** The seconds after the hang from which on every call succeeds within a second. */
  private double recovery() {
    return traffic.calls().stream()
            .filter(call -> !call.succeeded() || call.seconds() > 1)
            .mapToDouble(Call::start)
            .max()
            .orElseThrow()
        - HANG.end();
  }

  private int mostWaiting() {
    double[] starts = traffic.calls().stream().mapToDouble(Call::start).sorted().toArray();
    double[] ends = traffic.calls().stream().mapToDouble(Call::end).sorted().toArray();
    int most = 0;
    for (int started = 0, ended = 0; started < starts.length; started++) {
      while (ends[ended] < starts[started]) {
        ended++;
      }
      most = Math.max(most, started + 1 - ended);
    }
    return most;
  }

  private Load answers() {
    var answers = new Load(1, SECONDS);
    traffic.calls().stream().filter(Overload::isInTime).forEach(call -> answers.count(call.end()));
    return answers;
  }
}
