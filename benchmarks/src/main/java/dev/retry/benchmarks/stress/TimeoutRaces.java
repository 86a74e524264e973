package dev.retry.benchmarks.stress;

import dev.retry.Outcome;
import dev.retry.benchmarks.probe.Size;
import dev.retry.benchmarks.report.Targets;
import dev.retry.benchmarks.stress.TimeoutRace.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** A million {@link TimeoutRace}s, on real threads and the library's own timer. */
public final class TimeoutRaces {

  private static final int RACES = Size.of(1_000_000);
  private static final int BATCH = 2000;
  private static final int CALLERS = 8;

  private final ExecutorService callers = Executors.newFixedThreadPool(CALLERS);
  private final ScheduledExecutorService rival = Executors.newSingleThreadScheduledExecutor();
  private final Map<String, Integer> violations = new TreeMap<>();
  private int ended;
  private int succeeded;
  private int cancelled;
  private int timedOut;

  private TimeoutRaces() {}

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    var run = new TimeoutRaces();
    long start = System.nanoTime();
    try {
      while (run.ended < RACES && run.violations.isEmpty()) {
        run.batch().forEach(run::count);
      }
    } finally {
      run.callers.shutdownNow();
      run.rival.shutdownNow();
    }
    run.violations.forEach((rule, times) -> System.out.println(times + " times " + rule));
    var targets = new Targets("Races between an attempt's end, its timeout and a cancellation");
    targets.exactly("races", run.ended, RACES);
    // Unless each of the three often wins, there was no race.
    targets.over("% with an attempt that timed out", 100.0 * run.timedOut / run.ended, 5);
    targets.over("% that succeeded", 100.0 * run.succeeded / run.ended, 5);
    targets.over("% that were cancelled", 100.0 * run.cancelled / run.ended, 5);
    targets.exactly("kinds of violation", run.violations.size(), 0);
    targets.note("seconds", (System.nanoTime() - start) / 1e9);
    targets.printAndExit();
  }

  private List<TimeoutRace> batch() throws InterruptedException, ExecutionException {
    List<Callable<List<TimeoutRace>>> lanes = Collections.nCopies(CALLERS, this::lane);
    List<TimeoutRace> races = new ArrayList<>();
    for (Future<List<TimeoutRace>> lane : callers.invokeAll(lanes)) {
      races.addAll(lane.get());
    }
    rival.schedule(() -> {}, 1, TimeUnit.MILLISECONDS).get(); // After its last move.
    return races;
  }

  /** One thread's races, back to back, so that a late interrupt falls into the next. */
  private List<TimeoutRace> lane() {
    Kind[] kinds = Kind.values();
    List<TimeoutRace> races =
        IntStream.range(0, BATCH / CALLERS)
            .mapToObj(i -> new TimeoutRace(kinds[i % kinds.length], rival))
            .toList();
    races.forEach(TimeoutRace::run);
    return races;
  }

  private void count(TimeoutRace race) {
    ended++;
    succeeded += race.endedWith(Outcome.SUCCESS) ? 1 : 0;
    cancelled += race.endedWith(Outcome.CANCELLED) ? 1 : 0;
    timedOut += race.timedOut() ? 1 : 0;
    String violation = race.violation();
    if (violation != null) {
      violations.merge(violation, 1, Integer::sum);
    }
  }
}
