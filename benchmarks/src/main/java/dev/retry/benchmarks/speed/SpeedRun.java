package dev.retry.benchmarks.speed;

import dev.retry.benchmarks.contest.Contestant;
import dev.retry.benchmarks.report.Table;
import dev.retry.benchmarks.report.Targets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs JMH with the arguments that are given, and compares the results with the targets. */
public final class SpeedRun {

  /** The cases of {@code benchmarks/run speed short}, which makes one round with less warm-up. */
  private static final String SHORT_FORM =
      "PlainCall.success|WithManager|KeyedBreaker|ConcurrentCalls";

  private SpeedRun() {}

  public static void main(String[] args) throws CommandLineOptionException, RunnerException {
    boolean isShort = args.length > 0 && args[0].equals("short");
    List<String> jmhArguments = new ArrayList<>(List.of(args));
    if (isShort) {
      jmhArguments.set(0, SHORT_FORM);
      jmhArguments.addAll(List.of("-wi", "4"));
    }
    var options =
        new OptionsBuilder()
            .parent(new CommandLineOptions(jmhArguments.toArray(String[]::new)))
            // Untouched pages would charge their faults to whoever allocates, for seconds.
            .jvmArgs("-Xms1g", "-Xmx1g", "-XX:+UseG1GC", "-XX:+AlwaysPreTouch")
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .build();
    // Standard output is left to the tables.
    var progress =
        OutputFormatFactory.createFormatInstance(
            System.err, options.verbosity().orElse(VerboseMode.NORMAL));
    // The contestants take turns in rounds, so that a slow minute does not fall on one of them.
    int rounds = Integer.parseInt(System.getenv().getOrDefault("ROUNDS", isShort ? "1" : "3"));
    List<RunResult> results = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      results.addAll(new Runner(options, progress).run());
    }
    Map<Case, Scores> all = Scores.of(results);

    var table =
        new Table(
            "Median time and allocation per operation, on Java " + Runtime.version(),
            line("Case", Contestant::label));
    var targets = new Targets("Targets for Retry");
    all.forEach(
        (row, scores) -> {
          table.row(line(row.label(), scores::cell));
          row.judge(scores, targets);
        });
    table.print();
    targets.printAndExit();
  }

  private static String[] line(String first, Function<Contestant, String> cell) {
    return Stream.concat(Stream.of(first), Arrays.stream(Contestant.values()).map(cell))
        .toArray(String[]::new);
  }
}
