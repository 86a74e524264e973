package dev.retry.benchmarks.stress;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.maxAttempts;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.retry.Retry;
import dev.retry.benchmarks.probe.Size;
import dev.retry.benchmarks.report.Targets;

/** One call makes ten million attempts in a small heap, each with an exception of its own. */
public final class ManyAttempts {

  private static final int ATTEMPTS = Size.of(10_000_000);

  private static int made;

  private ManyAttempts() {}

  public static void main(String[] args) {
    var targets = new Targets("Many attempts in one call");
    targets.atMost("heap, MB", Runtime.getRuntime().maxMemory() / 1024.0 / 1024, 64);
    Retry retry = Retry.of(maxAttempts(ATTEMPTS, always()));
    measure(targets, "call", () -> retry.call(ManyAttempts::fail));
    measure(
        targets,
        "callAsync",
        () -> retry.callAsync(() -> completedFuture("").thenApply(ignored -> fail())).join());
    targets.printAndExit();
  }

  private static String fail() {
    made++;
    throw new IllegalStateException("unavailable");
  }

  private static void measure(Targets targets, String runner, Runnable call) {
    made = 0;
    long start = System.nanoTime();
    try {
      call.run();
    } catch (RuntimeException failure) {
      if (!Retry.isLimitExceeded(failure)) {
        throw failure;
      }
    }
    targets.exactly(runner + ": attempts", made, ATTEMPTS);
    targets.note(runner + ": seconds", (System.nanoTime() - start) / 1e9);
  }
}
