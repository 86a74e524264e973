package dev.retry.internal.policy;

import dev.retry.Jitter;
import dev.retry.Strategy;
import dev.retry.internal.time.Durations;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** The strategy behind {@link Strategy#exponential}. */
public record ExponentialStrategy(Duration base, Duration cap, double factor, Jitter jitter)
    implements BuiltInStrategy {

  public ExponentialStrategy {
    ArgumentChecks.notNegative("base", base);
    ArgumentChecks.notNull("cap", cap);
    ArgumentChecks.require(cap.compareTo(base) >= 0, "cap", "at least base (" + base + ")", cap);
    ArgumentChecks.require(
        factor >= 1 && Double.isFinite(factor), "factor", "finite and at least 1", factor);
    ArgumentChecks.notNull("jitter", jitter);
  }

  @Override
  public Duration next(int attempt) {
    return nextFor(attempt, ThreadLocalRandom.current().nextDouble());
  }

  @Override
  public Duration nextFor(int attempt, double draw) {
    // The cap comes before the jitter, or late waits would all pile up at the cap.
    Duration ceiling = times(base, Math.pow(factor, Math.max(attempt, 1) - 1), cap);
    if (ceiling.compareTo(base) < 0) {
      ceiling = base; // A base of centuries has more digits than a double.
    }
    return switch (jitter) {
      case NONE -> ceiling;
      case FULL -> times(ceiling, draw, ceiling);
      case EQUAL -> times(ceiling, (1 + draw) / 2, ceiling);
    };
  }

  private static Duration times(Duration duration, double multiplier, Duration atMost) {
    if (duration.isZero() || multiplier == 1) {
      return duration;
    }
    double nanos = (duration.toSeconds() * 1e9 + duration.toNanosPart()) * multiplier;
    // Both the rounding and the cast saturate, at infinity too.
    Duration product =
        nanos < Long.MAX_VALUE
            ? Duration.ofNanos(Math.round(nanos))
            : Duration.ofSeconds((long) Math.ceil(nanos / 1e9));
    return product.compareTo(atMost) < 0 ? product : atMost;
  }

  @Override
  public boolean isEndless() {
    return true;
  }

  @Override
  public String toString() {
    return "exponential(%s, %s, %s, %s)"
        .formatted(Durations.text(base), Durations.text(cap), factor, jitter);
  }
}
