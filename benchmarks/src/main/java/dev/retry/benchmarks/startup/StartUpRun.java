package dev.retry.benchmarks.startup;

import dev.retry.benchmarks.annotated.BeanClasses;
import dev.retry.benchmarks.contest.Contestant;
import dev.retry.benchmarks.report.Table;
import dev.retry.benchmarks.report.Targets;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.openjdk.jmh.util.ListStatistics;

/** Retry, spring-retry and the contestants that are named take turns at {@link ColdStart}s. */
public final class StartUpRun {

  private static final int STARTS = Integer.parseInt(System.getenv().getOrDefault("STARTS", "20"));

  private final Map<Contestant, List<ColdStart>> starts = new EnumMap<>(Contestant.class);

  private StartUpRun() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    var run = new StartUpRun();
    run.measure(
        Stream.concat(
                Stream.of(Contestant.RETRY, Contestant.SPRING_RETRY),
                Stream.of(args).map(Contestant::valueOf))
            .distinct()
            .toList());
    run.table().print();
    var targets = new Targets("Targets for Retry");
    targets.atMost("start-up: our time / spring-retry's", run.ratio(ColdStart::millis), 1.03);
    targets.atMost("start-up: our bytes / spring-retry's", run.ratio(ColdStart::megabytes), 1.02);
    targets.printAndExit();
  }

  private void measure(List<Contestant> contestants) throws IOException, InterruptedException {
    record Entrant(Contestant contestant, BeanClasses beans) {}
    List<Entrant> order = new ArrayList<>();
    try {
      for (Contestant contestant : contestants) {
        order.add(new Entrant(contestant, new BeanClasses(contestant)));
      }
      for (int round = 1; round <= STARTS; round++) {
        for (Entrant entrant : order) {
          ColdStart start = ColdStart.measure(entrant.contestant(), entrant.beans());
          System.err.println(round + " " + entrant.contestant().label() + ": " + start);
          starts.computeIfAbsent(entrant.contestant(), key -> new ArrayList<>()).add(start);
        }
        Collections.reverse(order); // So that a drift of the machine's speed favours nobody.
      }
    } finally {
      for (Entrant entrant : order) {
        entrant.beans().close();
      }
    }
  }

  private Table table() {
    var table =
        new Table(
            STARTS + " cold starts with 2,000 beans, on Java " + Runtime.version(),
            "Contestant",
            "Median",
            "Middle half",
            "Allocated");
    for (Contestant contestant : starts.keySet()) {
      ListStatistics time = figures(contestant, ColdStart::millis);
      table.row(
          contestant.label(),
          Table.text("%,.0f ms", time.getPercentile(50)),
          Table.text("%,.0f to %,.0f ms", time.getPercentile(25), time.getPercentile(75)),
          Table.text("%,.1f MB", figures(contestant, ColdStart::megabytes).getPercentile(50)));
    }
    return table;
  }

  private double ratio(ToDoubleFunction<ColdStart> figure) {
    return figures(Contestant.RETRY, figure).getPercentile(50)
        / figures(Contestant.SPRING_RETRY, figure).getPercentile(50);
  }

  private ListStatistics figures(Contestant contestant, ToDoubleFunction<ColdStart> figure) {
    return new ListStatistics(
        starts.getOrDefault(contestant, List.of()).stream().mapToDouble(figure).toArray());
  }
}
