package dev.retry.spring.observe;

import dev.retry.Strategy;
import dev.retry.internal.policy.BuiltInStrategy;
import dev.retry.internal.time.Durations;
import dev.retry.spring.strategy.AppliedSettings;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the first waits of a call that keeps failing, each as the range that its jitter allows.
 */
final class FirstWaits {

  private static final int AS_TEXT = 5;
  private static final int AS_NUMBERS = 12;

  private FirstWaits() {}

  /** Returns texts such as "50ms to 100ms". */
  static List<String> asText(AppliedSettings applied) {
    List<String> waits = new ArrayList<>();
    RuntimeException thrown =
        walk(
            applied,
            AS_TEXT,
            (shortest, longest) ->
                waits.add(
                    Durations.text(shortest)
                        + (shortest.equals(longest) ? "" : " to " + Durations.text(longest))));
    if (thrown != null) {
      waits.add("the strategy threw " + thrown.getClass().getName());
    }
    return waits;
  }

  /** Returns the ranges in milliseconds, for a chart. */
  static List<Map<String, Long>> asNumbers(AppliedSettings applied) {
    List<Map<String, Long>> waits = new ArrayList<>();
    var unused =
        walk(
            applied,
            AS_NUMBERS,
            (shortest, longest) ->
                waits.add(
                    Map.of(
                        "minMillis",
                        TimeUnit.MILLISECONDS.convert(shortest),
                        "maxMillis",
                        TimeUnit.MILLISECONDS.convert(longest))));
    return waits;
  }

  /**
   * Passes on each range until a limit ends the call, and returns what the strategy threw, if it
   * did.
   */
  private static @Nullable RuntimeException walk(
      AppliedSettings applied, int most, BiConsumer<Duration, Duration> range) {
    Strategy strategy = applied.resolved().isOff() ? Strategy.never() : applied.strategy();
    Duration timeLeft =
        Objects.requireNonNullElse(applied.giveUpAfter(), ChronoUnit.FOREVER.getDuration());
    try {
      for (int attempt = 1; attempt <= most; attempt++) {
        Duration low = BuiltInStrategy.nextOf(strategy, attempt, 0);
        if (low.isNegative() || low.compareTo(timeLeft) > 0) {
          break;
        }
        Duration high = BuiltInStrategy.nextOf(strategy, attempt, 1);
        // A function of the application may draw its own random numbers, so the two are sorted.
        List<Duration> ends =
            Stream.of(low, high.compareTo(timeLeft) > 0 ? timeLeft : high)
                .filter(wait -> !wait.isNegative())
                .map(wait -> wait.truncatedTo(ChronoUnit.MILLIS))
                .sorted()
                .toList();
        range.accept(ends.get(0), ends.get(ends.size() - 1));
        timeLeft = timeLeft.minus(low);
      }
      return null;
    } catch (RuntimeException thrown) {
      return thrown;
    }
  }
}
