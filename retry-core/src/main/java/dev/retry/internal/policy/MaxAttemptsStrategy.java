package dev.retry.internal.policy;

import dev.retry.Strategy;
import java.time.Duration;

/** The strategy behind {@link Strategy#maxAttempts} and {@link Strategy#maxRetries}. */
public record MaxAttemptsStrategy(long attempts, Strategy waits) implements BuiltInStrategy {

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
