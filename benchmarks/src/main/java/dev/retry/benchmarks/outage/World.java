package dev.retry.benchmarks.outage;

import static dev.retry.Strategy.exponential;
import static dev.retry.Strategy.maxAttempts;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;

import dev.retry.Retry;
import dev.retry.Strategy;
import dev.retry.benchmarks.contest.Flaky;
import dev.retry.internal.Clock;
import dev.retry.internal.Engine;
import dev.retry.internal.limit.Dependencies;
import dev.retry.internal.limit.Limits;
import dev.retry.internal.policy.BuiltInStrategy;
import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;

/**
 * Discrete-event time on one thread, with seeded chance, so that every run gives the same figures.
 */
final class World implements Clock.World {

  private record Event(long time, long order, Runnable task) {}

  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::order));
  private final SplittableRandom random;
  private long now;
  private long scheduled;

  World(long seed) {
    random = new SplittableRandom(seed);
  }

  /** A retry that lives in this world: a built-in strategy takes its jitter from the seed. */
  Retry.Builder retry(Strategy builtIn) {
    Strategy seeded = attempt -> ((BuiltInStrategy) builtIn).nextFor(attempt, random.nextDouble());
    return Retry.builder(seeded).clock(this).executor(Runnable::run);
  }

  /** Three attempts with the starter's default waits. */
  Retry.Builder retry() {
    return retry(maxAttempts(3, exponential(ofMillis(100), ofSeconds(30))));
  }

  /** Puts a retry under limits that only the starter's settings offer. */
  Retry limited(Retry.Builder settings, Limits limits) {
    var dependencies = new Dependencies();
    dependencies.configure(limits, this);
    return Engine.of(settings.build()).replaceable(dependencies);
  }

  /** A time that is exponentially distributed around this mean. */
  double about(double seconds) {
    return random.nextExponential() * seconds;
  }

  boolean happens(double probability) {
    return random.nextDouble() < probability;
  }

  /** Runs a task at the other end of the network, which takes |N(10, 2)| ms. */
  void send(Runnable task) {
    after(ofNanos(Math.round(Math.abs(random.nextGaussian(10, 2)) * 1e6)), task);
  }

  /** Has a server answer a request, with one network hop each way. */
  CompletableFuture<Boolean> request(BooleanSupplier serverAccepts) {
    var response = new CompletableFuture<Boolean>();
    send(
        () -> {
          if (serverAccepts.getAsBoolean()) {
            send(() -> response.complete(true));
          } else {
            send(() -> response.completeExceptionally(Flaky.FAILURE));
          }
        });
    return response;
  }

  void after(Duration wait, Runnable task) {
    events.add(new Event(now + wait.toNanos(), scheduled++, task));
  }

  void at(double seconds, Runnable task) {
    after(ofNanos(Math.max(0, Math.round(seconds * 1e9) - now)), task);
  }

  /** Runs until nothing is left to happen. */
  void run() {
    for (Event event = events.poll(); event != null; event = events.poll()) {
      now = event.time();
      event.task().run();
    }
  }

  double seconds() {
    return now / 1e9;
  }

  @Override
  public long nanoTime() {
    return now;
  }

  @Override
  public Future<?> schedule(Duration wait, Runnable task) {
    var cancellable = new FutureTask<>(task, true);
    after(wait, cancellable);
    return cancellable;
  }

  @Override
  public void sleep(Duration wait, BooleanSupplier cancelled) {
    throw new UnsupportedOperationException("A blocking call would stop the world; use callAsync");
  }
}
