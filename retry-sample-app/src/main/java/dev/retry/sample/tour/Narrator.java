package dev.retry.sample.tour;

import dev.retry.FailedAttempt;
import dev.retry.FinishedCall;
import dev.retry.RetryListener;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClientResponseException;

/** Prints a line for each event of the tour. A listener bean hears every retried call. */
@Component
class Narrator implements RetryListener {

  /** Set after the restart, when a stored call may run before any scene begins. */
  static final String RESUMED = "tour.resumed";

  private final List<String> linesOfScene = new CopyOnWriteArrayList<>();
  private final AtomicReference<Runnable> cue = new AtomicReference<>(() -> {});
  private volatile boolean speaking;

  Narrator(Environment environment) {
    speaking = environment.containsProperty(RESUMED);
  }

  void scene(String title) {
    speaking = true;
    linesOfScene.clear();
    System.out.printf("%n%s%n", title);
  }

  void conclude(String result) {
    System.out.printf("  => %s%n", result);
  }

  /** Lets a scene act between two attempts. */
  void afterNextFailure(Runnable action) {
    cue.set(action);
  }

  /** Waits for an event of a call that runs in the background. */
  void awaitLine(String strategy, String word) {
    await(strategy + " " + word, () -> countLines(strategy, word) > 0);
  }

  /** Counts this scene's lines of a strategy that have all of these words. */
  long countLines(String strategy, String... words) {
    return linesOfScene.stream()
        .filter(line -> line.startsWith(strategy) && Stream.of(words).allMatch(line::contains))
        .count();
  }

  void await(String what, BooleanSupplier happened) {
    Instant limit = Instant.now().plusSeconds(60);
    while (!happened.getAsBoolean()) {
      if (Instant.now().isAfter(limit)) {
        throw new IllegalStateException("The tour waited in vain for " + what);
      }
      LockSupport.parkNanos(10_000_000);
    }
  }

  @Override
  public void onFailure(FailedAttempt failed) {
    if (speaking) {
      String next = failed.willRetry() ? "wait " + failed.nextDelay().toMillis() + " ms" : "stop";
      say(
          failed.name(),
          failed.key(),
          failed.attempt(),
          "%-30s%s".formatted(describe(failed.failure()), next));
      cue.getAndSet(() -> {}).run();
    }
  }

  @Override
  public void onFinish(FinishedCall call) {
    if (speaking) {
      say(call.name(), call.key(), call.attempts(), call.outcome().name());
    }
  }

  private void say(String strategy, @Nullable String key, int attempt, String what) {
    String keyColumn = key == null ? "" : "%-9s".formatted(key);
    String line = "%-10s%sattempt %s  %s".formatted(strategy, keyColumn, attempt, what);
    System.out.println("  " + line);
    linesOfScene.add(line);
  }

  private static String describe(@Nullable Throwable failure) {
    if (failure instanceof RestClientResponseException http) {
      return "HTTP " + http.getStatusCode().value() + " " + http.getStatusText();
    }
    return failure == null ? "rejected result" : failure.getClass().getSimpleName();
  }
}
