package dev.retry.durable;

/** Where a stored call stands. */
public enum CallState {
  /** The call is due or will be: it waits for a thread, a delay, its next attempt or its turn. */
  WAITING,
  /** An instance has taken the call for an attempt. */
  RUNNING,
  /** The call has failed for good. It stays as a dead letter until it is redriven or cancelled. */
  DEAD,
  /** The call has succeeded, and stays for as long as {@link Durable#keep} says. */
  DONE
}
