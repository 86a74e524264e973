package dev.retry.internal.spi;

/** What follows a failed attempt whose writes stay. */
public enum AfterCommit {
  WARN,
  STOP,
  RETRY
}
