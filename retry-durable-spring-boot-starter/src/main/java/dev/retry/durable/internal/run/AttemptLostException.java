package dev.retry.durable.internal.run;

/** Stands for the failure of an attempt whose process has died. */
final class AttemptLostException extends RuntimeException {

  AttemptLostException() {
    super(
        "The attempt sent no heartbeat for retry.durable.recover-after: its process died, froze or lost the database",
        null,
        true,
        false);
  }
}
