package dev.retry.benchmarks.stress;

import dev.retry.benchmarks.contest.Contestant;
import dev.retry.benchmarks.memory.Footprint;
import dev.retry.benchmarks.probe.Size;
import dev.retry.benchmarks.report.Table;
import dev.retry.benchmarks.report.Targets;

/** From 100,000 to a million waiting futures, time and memory grow in proportion. */
public final class ManyFutures {

  private static final int FEWEST = Size.of(Footprint.CALLS);

  private ManyFutures() {}

  public static void main(String[] args) {
    var targets = new Targets("Ten times as many waiting futures");
    Footprint.of(Contestant.RETRY, 3 * FEWEST); // Warms the compiler up.
    Footprint fewest = measure(targets, FEWEST);
    measure(targets, 3 * FEWEST);
    Footprint most = measure(targets, 10 * FEWEST);
    targets.atMost("bytes each, most to fewest", most.bytesHeld() / fewest.bytesHeld(), 1.1);
    // Quadratic work would give 10. The rest allows for the timer's heap and for cache misses.
    targets.atMost("time each, most to fewest", most.cpuNanos() / fewest.cpuNanos(), 2);
    targets.printAndExit();
  }

  private static Footprint measure(Targets targets, int calls) {
    Footprint footprint = Footprint.of(Contestant.RETRY, calls);
    String size = Table.text("%,d calls: ", calls);
    targets.atMost(size + "bytes each", footprint.bytesHeld(), Footprint.MOST_BYTES);
    targets.note(size + "CPU ns each to start and cancel", footprint.cpuNanos());
    return footprint;
  }
}
