package dev.retry.spring.observe;

import dev.retry.Strategy;
import dev.retry.internal.policy.BuiltInStrategy;
import dev.retry.internal.time.Durations;
import dev.retry.spring.strategy.ResolvedStrategy;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The waits of a call that keeps failing, each as the range that its jitter allows. */
final class FirstWaits {

  private static final int SHOWN = 5;

  private FirstWaits() {}

  static List<String> of(ResolvedStrategy version) {
    Strategy strategy = version.isOff() ? Strategy.never() : version.waits().strategy();
    Duration timeLeft =
        Objects.requireNonNullElse(
            version.entry().values().giveUpAfter(), ChronoUnit.FOREVER.getDuration());
    List<String> waits = new ArrayList<>();
    try {
      for (int attempt = 1; attempt <= SHOWN; attempt++) {
        Duration shortest = BuiltInStrategy.nextOf(strategy, attempt, 0);
        if (shortest.isNegative() || shortest.compareTo(timeLeft) > 0) {
          break;
        }
        Duration longest = BuiltInStrategy.nextOf(strategy, attempt, 1);
        waits.add(range(shortest, longest.compareTo(timeLeft) > 0 ? timeLeft : longest));
        timeLeft = timeLeft.minus(shortest);
      }
    } catch (RuntimeException thrown) {
      waits.add("the strategy threw " + thrown.getClass().getName());
    }
    return waits;
  }

  /** Sorted, as an application's function may draw its own random numbers. */
  private static String range(Duration one, Duration other) {
    return Stream.of(one, other)
        .filter(wait -> !wait.isNegative())
        .map(wait -> wait.truncatedTo(ChronoUnit.MILLIS))
        .sorted()
        .distinct()
        .map(Durations::text)
        .collect(Collectors.joining(" to "));
  }
}
