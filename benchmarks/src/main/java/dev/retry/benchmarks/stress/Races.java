package dev.retry.benchmarks.stress;

import static java.time.Duration.ofNanos;

import dev.retry.benchmarks.probe.Patience;
import dev.retry.benchmarks.probe.Size;
import dev.retry.benchmarks.report.Targets;
import dev.retry.benchmarks.stress.Race.Move;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;

/** A million {@link Race}s, in each of which two threads make two random moves at the same time. */
public final class Races {

  private static final int RACES = Size.of(1_000_000);
  private static final int BATCH = 1000;
  private static final List<Move> MOVES = List.of(Move.values());

  private Races() {}

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    var random = new SplittableRandom();
    var racers = new Racers();
    int ended = 0;
    int succeeded = 0;
    List<String> violations = new ArrayList<>();
    try (racers) {
      for (; ended < RACES && violations.isEmpty(); ended += BATCH) {
        List<Race> races = Stream.generate(() -> prepare(random)).limit(BATCH).toList();
        racers.run(
            BATCH, (race, own) -> races.get(race).make(MOVES.get(own.nextInt(MOVES.size()))));
        List<Race> open = new ArrayList<>(races);
        Patience.await(
            () -> {
              open.removeIf(Race::tryToEnd);
              return open.isEmpty();
            });
        succeeded += (int) races.stream().filter(Race::succeeded).count();
        races.stream().map(Race::violation).filter(Objects::nonNull).forEach(violations::add);
      }
    }

    violations.stream().distinct().forEach(System.out::println);
    var targets = new Targets("Races between cancellation, completion, timer and shutdown");
    targets.exactly("races", ended, RACES);
    targets.note("with both threads at the start together", racers.abreast());
    targets.note("ended in success", succeeded);
    targets.note("ended otherwise", ended - succeeded);
    targets.exactly("violations", violations.size(), 0);
    targets.printAndExit();
  }

  /** Prepares a call that is in its first attempt or in its first wait. */
  private static Race prepare(SplittableRandom random) {
    boolean realTimer = random.nextBoolean();
    Duration wait = random.nextInt(4) == 0 ? Duration.ZERO : ofNanos(random.nextInt(1, 5_000_000));
    var race = new Race(wait, realTimer);
    if (random.nextBoolean()) {
      race.make(Move.FAIL);
    }
    return race;
  }
}
