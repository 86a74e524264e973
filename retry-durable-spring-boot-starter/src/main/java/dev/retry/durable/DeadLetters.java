package dev.retry.durable;

import java.util.List;

/**
 * The bean that has the {@link Durable} calls that failed for good, on any instance.
 *
 * <pre>{@code
 * for (DeadLetter letter : deadLetters.list(100)) {
 *   deadLetters.redrive(letter.id());
 * }
 * }</pre>
 *
 * <p>A change is part of the caller's transaction, if there is one. {@link DurableCalls} tells why
 * a call died, and redrives many calls at once.
 */
public interface DeadLetters {

  /**
   * The first page, in the order of ids. That is the oldest call first, except for calls with
   * {@link Durable#unique}. The limit is at least 1.
   */
  List<DeadLetter> list(int limit);

  /** The page after this id, which need not be a dead letter any longer. */
  List<DeadLetter> list(String afterId, int limit);

  /**
   * Runs the call again, with the same id and a fresh count of attempts and time.
   *
   * @return whether it was a dead letter
   * @throws IllegalStateException if a later version of this library wrote it
   */
  boolean redrive(String id);

  /**
   * Deletes the call.
   *
   * @return whether it was a dead letter
   */
  boolean discard(String id);
}
