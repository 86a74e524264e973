package dev.retry.internal.policy;

import dev.retry.Strategy;
import dev.retry.internal.time.Durations;
import java.time.Duration;
import java.time.temporal.ChronoUnit;

/** The strategy behind {@link Strategy#linear}. */
public record LinearStrategy(Duration base) implements BuiltInStrategy {

  @Override
  public Duration next(int attempt) {
    try {
      return base.multipliedBy(Math.max(attempt, 1));
    } catch (ArithmeticException overflow) {
      return ChronoUnit.FOREVER.getDuration();
    }
  }

  @Override
  public boolean isEndless() {
    return true;
  }

  @Override
  public String toString() {
    return "linear(" + Durations.text(base) + ")";
  }
}
