package dev.retry.benchmarks.outage;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.exponential;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.retry.Jitter;
import dev.retry.Strategy;
import dev.retry.benchmarks.report.Table;
import dev.retry.benchmarks.report.Targets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Runs every scenario, prints the tables, and writes the plots to the directory that is given. */
public final class Simulation {

  private static final Logger LIBRARY_LOG = Logger.getLogger("dev.retry");

  private final Targets targets = new Targets("Targets");

  private Simulation() {}

  public static void main(String[] args) throws Exception {
    Path images = Files.createDirectories(Path.of(args[0]));
    var simulation = new Simulation();
    LIBRARY_LOG.setLevel(Level.SEVERE); // It tells of each change of a circuit.
    Overload.compare(simulation.targets).write(images.resolve("recovery.svg"));
    new Budgets(simulation.targets).compare().write(images.resolve("budget.svg"));
    Circuits.compare(simulation.targets);
    CancelledProbes.compare(simulation.targets);
    BadNeighbours.compare(simulation.targets);
    RateLimitedApi.compare(simulation.targets);
    simulation.jitter().write(images.resolve("jitter.svg"));
    simulation.layers();
    simulation.contention();
    simulation.targets.printAndExit();
  }

  private Plot jitter() {
    String title = "1,000 calls that fail together, 5 attempts";
    Load without = Herd.retries(Jitter.NONE);
    Load with = Herd.retries(Jitter.FULL);
    var table = new Table(title, "Jitter", "Most retries in 100 ms");
    table.row("none", Table.text("%,d", without.peak()));
    table.row("full", Table.text("%,d", with.peak()));
    table.print();
    return Plot.ofRemedy(title, "retries per 100 ms", "jitter", without, with);
  }

  private void layers() {
    int without = Layers.requestsAtTheBottom(false);
    int with = Layers.requestsAtTheBottom(true);
    var table = new Table("Three layers of 3 attempts", "Guard", "Requests at the bottom");
    table.row("without", Integer.toString(without));
    table.row("with", Integer.toString(with));
    table.print();
    targets.exactly("requests under three layers", without, 27);
    targets.exactly("requests under three guarded layers", with, 3);
  }

  private void contention() {
    record Case(String name, Strategy strategy, Contention expected) {}
    var table =
        new Table(
            "100 clients update one row", "Strategy", "Writes tried", "Time until all are done");
    for (Case each :
        List.of(
            new Case("no wait", always(), new Contention(2425, 2.0)),
            new Case("exponential, no jitter", backoff(Jitter.NONE), new Contention(1846, 63)),
            new Case("equal jitter", backoff(Jitter.EQUAL), new Contention(812, 6.5)),
            new Case("full jitter", backoff(Jitter.FULL), new Contention(796, 4.9)))) {
      Contention measured = Contention.under(each.strategy());
      table.row(
          each.name(),
          Table.text("%,.0f", measured.writes()),
          Table.text("%.1f s", measured.seconds()));
      targets.within(each.name() + ": writes", measured.writes(), 10, each.expected().writes());
      targets.within(each.name() + ": seconds", measured.seconds(), 10, each.expected().seconds());
    }
    table.print();
  }

  private static Strategy backoff(Jitter jitter) {
    return exponential(ofMillis(10), ofSeconds(2), 2, jitter);
  }
}
