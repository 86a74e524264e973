package dev.retry.internal.time;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Turns durations into numbers for clocks, and into text for people. */
public final class Durations {

  /** This is 73 years. It stands for "for ever", yet a few such values add up without overflow. */
  private static final long LONGEST_NANOS = Long.MAX_VALUE / 4;

  private Durations() {}

  /** The duration in nanoseconds, cut to what is safe to add to a clock's reading. */
  public static long nanos(Duration duration) {
    return Math.min(TimeUnit.NANOSECONDS.convert(duration), LONGEST_NANOS);
  }

  /** The duration as one would write it in {@code application.yml}: {@code 30s}, {@code 250ms}. */
  public static String text(Duration duration) {
    if (duration.toNanosPart() == 0) {
      return duration.toSeconds() + "s";
    }
    long millis = TimeUnit.MILLISECONDS.convert(duration);
    return duration.equals(Duration.ofMillis(millis)) ? millis + "ms" : duration.toString();
  }
}
