package dev.retry.internal.policy;

import dev.retry.Strategy;
import java.time.Duration;

/** One of our own strategies. Unlike a user's function, it can be asked about its waits. */
public interface BuiltInStrategy extends Strategy {

  /** Whether the strategy is certain never to stop. */
  boolean isEndless();

  /** The wait for a given random draw: 0 gives the shortest possible and 1 the longest. */
  default Duration nextFor(int attempt, double draw) {
    return next(attempt);
  }

  /** As {@link #nextFor(int, double)}; any other strategy is just asked. */
  static Duration nextOf(Strategy strategy, int attempt, double draw) {
    return strategy instanceof BuiltInStrategy builtIn
        ? builtIn.nextFor(attempt, draw)
        : strategy.next(attempt);
  }
}
