package dev.retry.internal.limit;

/**
 * A wait that a server has asked of one call, and that all attempts of its key obey.
 *
 * <p>When the pause is over, one attempt goes first, and each answer lets one more run at once. If
 * an earlier pause has shown how many answers the server gives between two pauses, attempts slow
 * down again as they near that number, so that few of them meet the next refusal.
 *
 * <p>The lock of the {@link Places} that own it guards every field.
 */
final class SharedPause {

  /** Attempts are no longer paced after this time, so one that hangs cannot hold up the rest. */
  private static final long PACED_NANOS = 10_000_000_000L;

  private static final int UNKNOWN = Integer.MAX_VALUE / 2;

  /** One response, with the clock's readings when it came and when its wait is over. */
  private record Response(long at, long end) {
    long endFor(long longest) {
      return end - at > longest ? at + longest : end;
    }
  }

  // A call that obeys only part of the longest wait must still obey a shorter, later one.
  private Response longest;
  private Response latest;

  private boolean resumed;
  private int running;
  private int answers;
  private int answersBeforeLastPause = UNKNOWN;

  SharedPause(long now, long nanos) {
    latest = new Response(now, now + nanos);
    longest = latest;
  }

  /** The server has asked for another wait. */
  void renew(long now, long nanos) {
    latest = new Response(now, now + nanos);
    if (latest.end - longest.end > 0) {
      longest = latest;
    }
    if (resumed) {
      resumed = false;
      answersBeforeLastPause = 0;
    }
  }

  /** When the pause ends for a call that obeys one response for at most so many nanoseconds. */
  long endFor(long longestObeyed) {
    long first = longest.endFor(longestObeyed);
    long second = latest.endFor(longestObeyed);
    return first - second > 0 ? first : second;
  }

  /** Whether the pause no longer has an effect on any call. */
  boolean isOver(long now) {
    return now - longest.end >= PACED_NANOS;
  }

  /** How many more attempts of such calls may start now. */
  int available(long longestObeyed, long now) {
    long sinceEnd = now - endFor(longestObeyed);
    if (sinceEnd < 0) {
      return 0;
    }
    return sinceEnd >= PACED_NANOS ? Limits.UNLIMITED : Math.max(0, pace() - running);
  }

  /** The next moment at which time alone lets such a call start. */
  long nextChanceFor(long longestObeyed, long now) {
    long end = endFor(longestObeyed);
    return now - end < 0 ? end : end + PACED_NANOS;
  }

  private int pace() {
    return resumed ? 1 + Math.min(answers, Math.abs(answersBeforeLastPause - answers)) : 1;
  }

  void attemptStarted() {
    if (!resumed) {
      // Answers that arrived during the pause belong to the time before it, so they count only now.
      if (answersBeforeLastPause != UNKNOWN) {
        answersBeforeLastPause = answers;
      }
      answers = 0;
      resumed = true;
    }
    running++;
  }

  void attemptEnded(boolean answered) {
    running--;
    if (answered) {
      answers++;
    }
  }
}
