package dev.retry.durable.internal.enqueue;

import dev.retry.spring.config.Logs;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Warns, for one method, that a call was not stored because a dead letter has its id. */
final class DeadLetterConflictWarning {

  /** A replay of a topic can meet thousands of dead letters, which must not flood the log. */
  private static final int MOST_PER_MINUTE = 10;

  private final String method;
  private final Set<String> warnedThisMinute = new HashSet<>();
  private long minuteStart = System.nanoTime();
  private long heldBack;

  DeadLetterConflictWarning(String method) {
    this.method = method;
  }

  synchronized void warn(String id) {
    long now = System.nanoTime();
    if (now - minuteStart > TimeUnit.MINUTES.toNanos(1)) {
      minuteStart = now;
      warnedThisMinute.clear();
    }
    if (warnedThisMinute.size() >= MOST_PER_MINUTE || !warnedThisMinute.add(id)) {
      heldBack++;
      return;
    }
    Logs.RETRY.warn(
        "A call of "
            + method
            + " was not stored, because the call "
            + id
            + " has the same unique value and is a dead letter. Redrive that one, or cancel it and call again."
            + (heldBack == 0 ? "" : " Held back since the last warning: " + heldBack));
    heldBack = 0;
  }
}
