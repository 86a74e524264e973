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
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.Stream;

/** A million {@link Race}s, in each of which two threads make two random moves at the same time. */
public final class Races {

  private static final int RACES = Size.of(1_000_000);
  private static final int BATCH = 1000;

  /** How long a racer waits for its rival, which may have no core at the moment. */
  private static final int MOST_SPINS = 2000;

  private static final List<Move> MOVES = List.of(Move.values());

  private final SplittableRandom random = new SplittableRandom();
  private final List<Race> races = Stream.generate(this::prepare).limit(BATCH).toList();
  private final AtomicIntegerArray positions = new AtomicIntegerArray(new int[] {-1, -1});
  private final AtomicInteger abreast = new AtomicInteger();

  private Races() {}

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    ExecutorService racers = Executors.newFixedThreadPool(2);
    int ended = 0;
    int succeeded = 0;
    int abreast = 0;
    List<String> violations = new ArrayList<>();
    try {
      while (ended < RACES && violations.isEmpty()) {
        var batch = new Races();
        batch.run(racers);
        ended += BATCH;
        abreast += batch.abreast.get();
        succeeded += (int) batch.races.stream().filter(Race::succeeded).count();
        batch.races.stream().map(Race::violation).filter(Objects::nonNull).forEach(violations::add);
      }
    } finally {
      racers.shutdownNow();
    }
    violations.stream().distinct().forEach(System.out::println);
    var targets = new Targets("Races between cancellation, completion, timer and shutdown");
    targets.exactly("races", ended, RACES);
    targets.note("with both threads at the start together", abreast);
    targets.note("ended in success", succeeded);
    targets.note("ended otherwise", ended - succeeded);
    targets.exactly("violations", violations.size(), 0);
    targets.printAndExit();
  }

  /** A call in its first attempt or in its first wait. */
  private Race prepare() {
    boolean realTimer = random.nextBoolean();
    Duration wait = random.nextInt(4) == 0 ? Duration.ZERO : ofNanos(random.nextInt(1, 5_000_000));
    var race = new Race(wait, realTimer);
    if (random.nextBoolean()) {
      race.make(Move.FAIL);
    }
    return race;
  }

  private void run(ExecutorService racers) throws InterruptedException, ExecutionException {
    for (Future<?> racer : List.of(start(racers, 0), start(racers, 1))) {
      racer.get();
    }
    List<Race> open = new ArrayList<>(races);
    Patience.await(
        () -> {
          open.removeIf(Race::tryToEnd);
          return open.isEmpty();
        });
  }

  private Future<?> start(ExecutorService racers, int lane) {
    SplittableRandom own = random.split();
    return racers.submit(
        () -> {
          for (int i = 0; i < BATCH; i++) {
            lineUp(lane, i);
            races.get(i).make(MOVES.get(own.nextInt(MOVES.size())));
            races.get(i).make(MOVES.get(own.nextInt(MOVES.size())));
          }
        });
  }

  private void lineUp(int lane, int race) {
    positions.set(lane, race);
    for (int spin = 0; spin < MOST_SPINS && positions.get(1 - lane) < race; spin++) {
      Thread.onSpinWait();
    }
    if (lane == 0 && positions.get(1) == race) {
      abreast.incrementAndGet();
    }
  }
}
