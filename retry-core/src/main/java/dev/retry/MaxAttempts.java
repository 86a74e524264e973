package dev.retry;

import dev.retry.internal.policy.BuiltInStrategy;
import java.time.Duration;

record MaxAttempts(long attempts, Strategy waits) implements BuiltInStrategy {

  @Override
  public Duration next(int attempt) {
    return attempt < attempts ? waits.next(attempt) : STOP;
  }

  @Override
  public Duration nextFor(int attempt, double draw) {
    return attempt < attempts ? BuiltInStrategy.nextOf(waits, attempt, draw) : STOP;
  }

  @Override
  public boolean isEndless() {
    return false;
  }

  @Override
  public String toString() {
    return "maxAttempts(" + attempts + ", " + waits + ")";
  }
}
