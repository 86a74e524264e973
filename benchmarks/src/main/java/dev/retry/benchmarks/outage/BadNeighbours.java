package dev.retry.benchmarks.outage;

import static java.time.Duration.ofSeconds;

import dev.retry.Retry;
import dev.retry.benchmarks.report.Table;
import dev.retry.benchmarks.report.Targets;
import dev.retry.internal.Engine;
import dev.retry.internal.limit.Limits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** 200 hosts get a call a second each, for two minutes. One of them is down, and one hangs. */
final class BadNeighbours {

  private static final int HOSTS = 200;
  private static final int SECONDS = 120;
  private static final int DOWN = 0;
  private static final int HANGS = 1;

  private final World world = new World(1);

  /** How long each successful call to a healthy host took, in milliseconds. */
  private final List<Double> healthyCalls = new ArrayList<>();

  /** The two bad hosts get twenty calls for each one that a healthy host gets. */
  private BadNeighbours(boolean withBadHosts, boolean withKeys) {
    var limits =
        new Limits(
            new Limits.Budget(0.1, 10),
            new Limits.Breaker(0.5, 20, ofSeconds(10)),
            false,
            10,
            true,
            ofSeconds(30));
    Retry retry = world.limited(world.retry().attemptTimeout(ofSeconds(3)), limits);
    for (int host = withBadHosts ? DOWN : HANGS + 1; host < HOSTS; host++) {
      int target = host;
      Retry keyed = Engine.of(retry).forKey(withKeys ? "host " + host : null);
      int perSecond = host > HANGS ? 1 : 20;
      for (int call = 0; call < SECONDS * perSecond; call++) {
        world.at((call + (double) host / HOSTS) / perSecond, () -> call(keyed, target));
      }
    }
    world.run();
    Collections.sort(healthyCalls);
  }

  private void call(Retry retry, int host) {
    double start = world.seconds();
    var unused =
        retry
            .callAsync(
                () ->
                    host == HANGS
                        ? new CompletableFuture<Boolean>()
                        : world.request(() -> host != DOWN))
            .thenRun(() -> healthyCalls.add(1000 * (world.seconds() - start)));
  }

  private double percentSucceeded() {
    return 100.0 * healthyCalls.size() / ((HOSTS - 2) * SECONDS);
  }

  private double percentile(int percent) {
    return healthyCalls.get(healthyCalls.size() * percent / 100);
  }

  private void addTo(Table table, String name) {
    table.row(
        name,
        Table.text("%.1f%%", percentSucceeded()),
        Table.text("%,.1f ms", percentile(50)),
        Table.text("%,.1f ms", percentile(99)));
  }

  static void compare(Targets targets) {
    var alone = new BadNeighbours(false, true);
    var keyed = new BadNeighbours(true, true);
    var table =
        new Table(
            "The 198 healthy hosts of 200",
            "Neighbours",
            "Calls that succeed",
            "Median",
            "99th percentile");
    alone.addTo(table, "none");
    new BadNeighbours(true, false).addTo(table, "one down and one hanging, without a key");
    keyed.addTo(table, "one down and one hanging, with a key");
    table.print();
    targets.exactly(
        "healthy keys: percent that succeed", keyed.percentSucceeded(), alone.percentSucceeded());
    // The two runs draw different network delays, so they agree only to within chance.
    targets.within("healthy keys: median, ms", keyed.percentile(50), 1, alone.percentile(50));
    targets.within(
        "healthy keys: 99th percentile, ms", keyed.percentile(99), 1, alone.percentile(99));
  }
}
