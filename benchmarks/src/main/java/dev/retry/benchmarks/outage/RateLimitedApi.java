package dev.retry.benchmarks.outage;

import static dev.retry.Strategy.exponential;
import static dev.retry.Strategy.maxAttempts;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.retry.Retry;
import dev.retry.benchmarks.report.Table;
import dev.retry.benchmarks.report.Targets;
import dev.retry.internal.limit.Limits;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * An API that allows 10 requests in a window of 2 s, which starts at its first request. It answers
 * any more with a 429, and a {@code Retry-After} in whole seconds.
 */
final class RateLimitedApi {

  private static final int ALLOWED = 10;
  private static final int WINDOW_SECONDS = 2;
  private static final int BURST = 50;
  private static final int STEADY_SECONDS = 120;

  private static final class TooManyRequests extends RuntimeException {
    final Duration retryAfter;

    TooManyRequests(double seconds) {
      super(null, null, false, false);
      this.retryAfter = ofSeconds((long) Math.ceil(seconds));
    }
  }

  private final World world = new World(1);
  private double windowEnd;
  private int inWindow;
  private int requests;
  private int refusals;
  private int successes;
  private double lastSuccess;

  private RateLimitedApi(int calls, int seconds, int maxConcurrent, boolean shareRetryAfter) {
    Retry.Builder settings =
        world
            .retry(maxAttempts(10, exponential(ofMillis(100), ofSeconds(30))))
            .retryAfter(failure -> Optional.of(((TooManyRequests) failure).retryAfter));
    Retry retry =
        world.limited(
            settings, new Limits(null, null, false, maxConcurrent, shareRetryAfter, ofSeconds(30)));
    for (int call = 0; call < calls; call++) {
      world.at(
          (double) call * seconds / calls,
          () -> {
            var unused = retry.callAsync(this::request);
          });
    }
    world.run();
  }

  private CompletableFuture<Boolean> request() {
    var response = new CompletableFuture<Boolean>();
    world.send(() -> serve(response));
    return response;
  }

  /** Only the time in which calls keep arriving is counted, not the backlog after it. */
  private void serve(CompletableFuture<Boolean> response) {
    double now = world.seconds();
    if (now >= windowEnd) {
      windowEnd = now + WINDOW_SECONDS;
      inWindow = 0;
    }
    int counts = now < STEADY_SECONDS ? 1 : 0;
    requests += counts;
    if (++inWindow <= ALLOWED) {
      successes += counts;
      lastSuccess = now;
      world.send(() -> response.complete(true));
    } else {
      refusals += counts;
      var refusal = new TooManyRequests(windowEnd - now);
      world.send(() -> response.completeExceptionally(refusal));
    }
  }

  static void compare(Targets targets) {
    compareBursts(targets);
    compareSteadyDemand(targets);
  }

  private static void compareBursts(Targets targets) {
    var table =
        new Table(
            "50 callers at once, and 10 requests in 2 s",
            "Settings",
            "Succeeded",
            "Answers of 429",
            "Time");
    var alone = new RateLimitedApi(BURST, 0, Limits.UNLIMITED, false);
    var shared = new RateLimitedApi(BURST, 0, 5, true);
    for (RateLimitedApi run : List.of(alone, shared)) {
      table.row(
          run == alone ? "neither" : "max-concurrent: 5 and share-retry-after",
          "" + run.successes,
          "" + run.refusals,
          Table.text("%.1f s", run.lastSuccess));
    }
    table.print();
    double leastSeconds = (BURST / ALLOWED - 1) * WINDOW_SECONDS;
    targets.exactly("a burst: calls that succeed", shared.successes, BURST);
    targets.atMost("a burst: answers of 429", shared.refusals, 20);
    targets.atMost(
        "a burst: time, as a multiple of the least", shared.lastSuccess / leastSeconds, 1.3);
  }

  private static void compareSteadyDemand(Targets targets) {
    int limit = STEADY_SECONDS * ALLOWED / WINDOW_SECONDS;
    var table =
        new Table(
            "A steady demand of twice the limit",
            "Settings",
            "Requests that get a 429",
            "Share of the limit used");
    var alone = new RateLimitedApi(2 * limit, STEADY_SECONDS, Limits.UNLIMITED, false);
    var shared = new RateLimitedApi(2 * limit, STEADY_SECONDS, Limits.UNLIMITED, true);
    for (RateLimitedApi run : List.of(alone, shared)) {
      table.row(
          run == alone ? "neither" : "share-retry-after",
          Table.text("%.1f%%", 100.0 * run.refusals / run.requests),
          Table.text("%.1f%%", 100.0 * run.successes / limit));
    }
    table.print();
    targets.under("steady demand: percent of 429", 100.0 * shared.refusals / shared.requests, 20);
    targets.atLeast(
        "steady demand: percent of the limit used", 100.0 * shared.successes / limit, 80);
  }
}
