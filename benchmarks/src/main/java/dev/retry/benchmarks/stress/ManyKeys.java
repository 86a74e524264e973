package dev.retry.benchmarks.stress;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import dev.retry.CircuitOpenException;
import dev.retry.Retry;
import dev.retry.Strategy;
import dev.retry.benchmarks.contest.Flaky;
import dev.retry.benchmarks.probe.Size;
import dev.retry.benchmarks.report.Targets;
import dev.retry.internal.Engine;
import dev.retry.internal.limit.Dependencies;
import dev.retry.internal.limit.Limits;
import dev.retry.internal.time.SystemClock;
import org.jspecify.annotations.Nullable;

/**
 * Ten million distinct keys pass through a small heap, and an open circuit among them stays open.
 */
public final class ManyKeys {

  private static final int KEYS = Size.of(10_000_000);

  private ManyKeys() {}

  public static void main(String[] args) {
    var targets = new Targets("Many keys of one strategy");
    targets.atMost("heap, MB", Runtime.getRuntime().maxMemory() / 1024.0 / 1024, 64);
    var dependencies = new Dependencies();
    dependencies.configure(
        new Limits(
            new Limits.Budget(0.1, 10),
            new Limits.Breaker(1, 2, ofHours(1)),
            false,
            5,
            true,
            ofSeconds(30)),
        SystemClock.INSTANCE);
    Engine engine =
        Engine.of(
            Engine.of(Retry.builder(Strategy.never()).rethrowLast().build())
                .replaceable(dependencies));
    call(engine, "down", true);
    call(engine, "down", true);

    long start = System.nanoTime();
    int succeeded = 0;
    for (int key = 0; key < KEYS; key++) {
      succeeded += call(engine, "customer-" + key, key % 10 == 0) == null ? 1 : 0;
    }
    targets.exactly(
        "keys whose call succeeded, with every tenth failing", succeeded, KEYS - KEYS / 10);
    targets.note("seconds", (System.nanoTime() - start) / 1e9);
    targets.atMost("keys kept", dependencies.keyCount(), Dependencies.MOST_KEYS);
    targets.exactly(
        "open circuits that still refuse",
        call(engine, "down", false) instanceof CircuitOpenException ? 1 : 0,
        1);
    targets.printAndExit();
  }

  private static @Nullable Exception call(Engine engine, String key, boolean fails) {
    try {
      engine
          .forKey(key)
          .run(
              () -> {
                if (fails) {
                  throw Flaky.FAILURE;
                }
              });
      return null;
    } catch (Exception failure) {
      return failure;
    }
  }
}
