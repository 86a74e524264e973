package dev.retry.internal.limit;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Why an attempt cannot start now.
 *
 * @param remaining how long the hold lasts at least, or null if that is not known
 */
public record Hold(Reason reason, @Nullable Duration remaining) {

  /** What keeps the attempt from starting. */
  public enum Reason {
    CIRCUIT_OPEN("the circuit is open"),
    FORCED_OPEN("circuit-breaker is set to open"),
    NO_BUDGET("the retry budget is used up"),
    NO_TURN("as many retries as the budget has tokens are under way"),
    PAUSED("the server has asked for a pause"),
    NO_PLACE("all places of max-concurrent are taken"),
    RETRIES_OFF("retries are switched off"),
    SHUTDOWN("the application is shutting down");

    private final String words;

    Reason(String words) {
      this.words = words;
    }

    /** A clause for a message, such as "the circuit is open". */
    public String words() {
      return words;
    }
  }

  /** A hold whose end is not known. */
  public static Hold of(Reason reason) {
    return new Hold(reason, null);
  }

  static Hold forNanos(Reason reason, long nanos) {
    return new Hold(reason, Duration.ofNanos(Math.max(0, nanos)));
  }
}
