package dev.retry.benchmarks.probe;

/** Shrinks or grows a long run by the environment variable {@code PERCENT}. */
public final class Size {

  private static final int PERCENT =
      Integer.parseInt(System.getenv().getOrDefault("PERCENT", "100"));

  private Size() {}

  public static int of(int full) {
    if (PERCENT < 1) {
      throw new IllegalArgumentException("PERCENT must be at least 1, but is " + PERCENT);
    }
    return Math.toIntExact((long) full * PERCENT / 100);
  }
}
