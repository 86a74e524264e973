package dev.retry.durable.internal.run;

import dev.retry.durable.internal.turn.FairTurns;
import dev.retry.durable.internal.turn.StallWarnings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How this instance runs stored calls.
 *
 * @param poolSize the most connections that the pool gives out, or null if that is not known
 */
public record WorkerSettings(
    int threads,
    boolean virtualThreads,
    @Nullable Integer poolSize,
    Duration shutdownGrace,
    StallWarnings.Patience patience) {

  /** One connection is for heartbeats, and one for claims and for writing results. */
  private static final int SPARE_CONNECTIONS = 2;

  FairTurns.Capacity capacity() {
    return new FairTurns.Capacity(
        threads, poolSize == null ? threads : Math.max(1, poolSize - SPARE_CONNECTIONS));
  }

  /** An attempt often holds two connections, as with {@code REQUIRES_NEW}. */
  boolean attemptsCanExhaustPool() {
    return threads > 0 && poolSize != null && poolSize < 2 * threads + SPARE_CONNECTIONS;
  }
}
