package dev.retry.internal.policy;

import java.util.concurrent.atomic.AtomicBoolean;

/** Remembers the warnings that are given only once for each retried method. */
public final class OneTimeWarnings {

  /** The method has ignored the interrupt at its timeout. */
  public final AtomicBoolean ignoredInterrupt = new AtomicBoolean();

  /** A server has asked a stored call for a longer wait than it obeys. */
  public final AtomicBoolean shortenedWait = new AtomicBoolean();
}
