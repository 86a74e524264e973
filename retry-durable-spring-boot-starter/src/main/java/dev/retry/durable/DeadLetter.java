package dev.retry.durable;

import dev.retry.Outcome;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A {@link Durable} call that has failed for good. It stays until it is redriven or discarded. */
public interface DeadLetter {

  /** The call's id, which its attempts saw as {@code Retries.currentCallId()}. */
  String id();

  /** The value of {@link Durable}. */
  String name();

  /** A JSON array with one element for each parameter. */
  String arguments();

  /** The attempts since the call was stored or last redriven. */
  int attempts();

  /** The limit that was reached, or else {@link Outcome#HARD_STOP}. */
  Outcome outcome();

  /** When the call was stored. */
  Instant created();

  /** The name of the last failure's class, or null if there was none. */
  @Nullable String lastFailure();
}
