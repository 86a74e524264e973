package dev.retry.internal.limit;

import java.util.ArrayDeque;
import java.util.Deque;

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

  private static final int MOST_RESPONSES = 16;

  /** One response, with the clock's readings when it came and when its wait is over. */
  private record Response(long at, long end) {
    long endFor(long longest) {
      return end - at > longest ? at + longest : end;
    }
  }

  /**
   * The responses that no later one outlasts, so each ends sooner than the one before it. A call
   * that obeys only part of a long wait must still obey the shorter waits that came after it.
   */
  private final Deque<Response> responses = new ArrayDeque<>(2);

  /** The longest time for which any call that has met this pause obeys one response. */
  private long longestObeyedByAny;

  private boolean resumed;
  private int running;
  private int answers;
  private int answersBeforeLastPause = UNKNOWN;

  SharedPause(long now, long nanos) {
    responses.add(new Response(now, now + nanos));
  }

  /** The server has asked for another wait. */
  void renew(long now, long nanos) {
    long end = now + nanos;
    while (!responses.isEmpty() && responses.getLast().end - end <= 0) {
      responses.removeLast();
    }
    // Where there is no room, one entry stands for two responses, and binds no less than both.
    responses.add(
        new Response(now, responses.size() < MOST_RESPONSES ? end : responses.removeLast().end));
    if (resumed) {
      resumed = false;
      answersBeforeLastPause = 0;
    }
  }

  /** When the pause ends for a call that obeys one response for at most so many nanoseconds. */
  long endFor(long longestObeyed) {
    long last = responses.getFirst().endFor(longestObeyed);
    for (Response response : responses) {
      long end = response.endFor(longestObeyed);
      last = end - last > 0 ? end : last;
    }
    return last;
  }

  /** A call that obeys one response for at most so many nanoseconds has met this pause. */
  void noteCaller(long longestObeyed) {
    longestObeyedByAny = Math.max(longestObeyedByAny, longestObeyed);
  }

  boolean bindsAnyCaller(long now) {
    return endFor(longestObeyedByAny) - now > 0;
  }

  /** Whether the pause no longer has an effect on any call. */
  boolean isOver(long now) {
    return now - responses.getFirst().end >= PACED_NANOS;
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
