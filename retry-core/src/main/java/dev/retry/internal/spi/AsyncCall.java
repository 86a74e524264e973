package dev.retry.internal.spi;

/** An asynchronous call, as its {@link Channel} sees it. Any thread may use this. */
public interface AsyncCall {

  /** Makes the first attempt, on this thread. */
  void start();

  /** The caller no longer wants the result. */
  void abandon();
}
