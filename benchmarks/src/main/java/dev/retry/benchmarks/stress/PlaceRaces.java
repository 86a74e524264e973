package dev.retry.benchmarks.stress;

import dev.retry.benchmarks.probe.Patience;
import dev.retry.benchmarks.probe.Size;
import dev.retry.benchmarks.report.Targets;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;

/** A million {@link PlaceRace}s, in each of which two threads make two random moves. */
public final class PlaceRaces {

  private static final int RACES = Size.of(1_000_000);
  private static final int BATCH = 500;
  private static final List<PlaceRace.Move> MOVES = List.of(PlaceRace.Move.values());

  private PlaceRaces() {}

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    var random = new SplittableRandom();
    int ended = 0;
    long stuck = 0;
    long passed = 0;
    try (var racers = new Racers()) {
      for (; ended < RACES && stuck == 0; ended += BATCH) {
        List<PlaceRace> races = Stream.generate(() -> new PlaceRace(random)).limit(BATCH).toList();
        racers.run(
            BATCH,
            (race, own) ->
                races.get(race).make(MOVES.get(own.nextInt(MOVES.size())), own.nextInt(100)));
        List<PlaceRace> open = new ArrayList<>(races);
        Patience.await(
            () -> {
              open.removeIf(PlaceRace::tryToEnd);
              return open.isEmpty();
            });
        stuck += open.size();
        passed += races.stream().filter(PlaceRace::passedTheLimit).count();
      }
    }
    var targets =
        new Targets(
            "Races between a free place, a timeout, a cancellation, an override and shutdown");
    targets.exactly("races", ended, RACES);
    targets.exactly("races with a lost place or a deadlock", (double) stuck, 0);
    targets.exactly("races in which the limit was passed", (double) passed, 0);
    targets.printAndExit();
  }
}
