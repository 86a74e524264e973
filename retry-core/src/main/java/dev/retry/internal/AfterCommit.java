package dev.retry.internal;

/** What follows a failed attempt whose writes stay. */
public enum AfterCommit {
  WARN,
  STOP,
  RETRY
}
