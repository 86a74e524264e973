package dev.retry.internal.limit;

import org.jspecify.annotations.Nullable;

/**
 * How many stored calls of one key could start now.
 *
 * @param firstAttempts the calls that could start if none of them has failed before, or {@link
 *     Limits#UNLIMITED}
 * @param retries how many of those calls may be retries
 * @param hold why no first attempt can start or, if one can, why no retry can; null if both can
 */
public record Readiness(int firstAttempts, int retries, @Nullable Hold hold) {

  public static final Readiness FREE = new Readiness(Limits.UNLIMITED, Limits.UNLIMITED, null);

  /** No attempt can start. */
  public static Readiness held(Hold hold) {
    return new Readiness(0, 0, hold);
  }

  /** First attempts can start, and retries cannot. */
  public static Readiness retriesHeld(Hold hold) {
    return new Readiness(Limits.UNLIMITED, 0, hold);
  }

  static Readiness upTo(int attempts) {
    return new Readiness(attempts, attempts, null);
  }

  /** What both limits allow. Of two holds, the one that stops first attempts is named. */
  public Readiness and(Readiness other) {
    boolean keepsOwn = firstAttempts == 0 || (hold != null && other.firstAttempts > 0);
    return new Readiness(
        Math.min(firstAttempts, other.firstAttempts),
        Math.min(retries, other.retries),
        keepsOwn ? hold : other.hold);
  }
}
