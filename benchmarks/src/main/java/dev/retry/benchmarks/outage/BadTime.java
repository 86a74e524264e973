package dev.retry.benchmarks.outage;

/** So many seconds in which a service is in trouble, with a healthy time before and after. */
record BadTime(int seconds) {

  private static final int CALM_SECONDS = 20;

  boolean contains(double time) {
    return time >= CALM_SECONDS && time < end();
  }

  int end() {
    return CALM_SECONDS + seconds;
  }

  /** The length of the whole run. */
  int withCalm() {
    return end() + CALM_SECONDS;
  }
}
