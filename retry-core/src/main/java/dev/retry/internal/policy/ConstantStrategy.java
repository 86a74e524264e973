package dev.retry.internal.policy;

import dev.retry.internal.time.Durations;
import java.time.Duration;

/** Gives the same wait every time. The strategies {@code never} and {@code always} are this too. */
public record ConstantStrategy(Duration delay) implements BuiltInStrategy {

  @Override
  public Duration next(int attempt) {
    return delay;
  }

  @Override
  public boolean isEndless() {
    return !delay.isNegative();
  }

  @Override
  public String toString() {
    if (delay.isNegative()) {
      return "never()";
    }
    return delay.isZero() ? "always()" : "constant(" + Durations.text(delay) + ")";
  }
}
