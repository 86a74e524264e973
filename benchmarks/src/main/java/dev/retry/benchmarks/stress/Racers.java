package dev.retry.benchmarks.stress;

import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** Two threads that line up at each race of a batch, and then make two moves each. */
final class Racers implements AutoCloseable {

  /** How long a racer waits for its rival, which may have no core at the moment. */
  private static final int MOST_SPINS = 2000;

  /** Makes one random move in the race that has this number. */
  interface Mover {
    void move(int race, SplittableRandom random);
  }

  private final ExecutorService threads = Executors.newFixedThreadPool(2);
  private final SplittableRandom random = new SplittableRandom();
  private final AtomicInteger abreast = new AtomicInteger();

  void run(int races, Mover mover) throws InterruptedException, ExecutionException {
    var positions = new AtomicIntegerArray(new int[] {-1, -1});
    for (Future<?> racer :
        List.of(start(0, races, positions, mover), start(1, races, positions, mover))) {
      racer.get();
    }
  }

  /** In how many races both threads were at the start together. */
  int abreast() {
    return abreast.get();
  }

  private Future<?> start(int lane, int races, AtomicIntegerArray positions, Mover mover) {
    SplittableRandom own = random.split();
    return threads.submit(
        () -> {
          for (int race = 0; race < races; race++) {
            lineUp(lane, race, positions);
            mover.move(race, own);
            mover.move(race, own);
          }
        });
  }

  private void lineUp(int lane, int race, AtomicIntegerArray positions) {
    positions.set(lane, race);
    for (int spin = 0; spin < MOST_SPINS && positions.get(1 - lane) < race; spin++) {
      Thread.onSpinWait();
    }
    if (lane == 0 && positions.get(1) == race) {
      abreast.incrementAndGet();
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
