package dev.retry.internal.call;

import dev.retry.internal.spi.CallerContext;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The attempt of the innermost annotated method whose body runs on this thread. */
public final class CurrentAttempt {

  /** An attempt that has an object. Entering it makes it the current attempt of a thread. */
  public interface Running extends CallerContext {
    int number();

    String callId();

    Optional<Duration> timeLeft();
  }

  /**
   * Stands for a first attempt that has no object. Once the call's id is made, that replaces it.
   */
  public static final Object FIRST = new Object();

  private static final int IS_FIRST = 0;
  private static final int OTHER = 1;

  // The cell is an array, because a class of ours would keep its loader alive in a pooled thread.
  // FIRST is kept as a flag, because storing a reference in an old object costs a fence under G1.
  private static final ThreadLocal<@Nullable Object[]> CELL =
      ThreadLocal.withInitial(() -> new @Nullable Object[] {new boolean[1], null});

  private CurrentAttempt() {}

  /** This thread's cell, which spares a second look-up between two swaps. */
  public static @Nullable Object[] cell() {
    return CELL.get();
  }

  /**
   * Sets a {@link Running}, {@link #FIRST} or nothing, and returns what was there. Whoever swaps
   * puts that back afterwards.
   */
  @SuppressWarnings("ReferenceEquality")
  public static @Nullable Object swap(@Nullable Object[] cell, @Nullable Object next) {
    Object previous = read(cell);
    isFirst(cell)[0] = next == FIRST;
    cell[OTHER] = next == FIRST ? null : next;
    return previous;
  }

  private static @Nullable Object read(@Nullable Object[] cell) {
    return isFirst(cell)[0] ? FIRST : cell[OTHER];
  }

  private static boolean[] isFirst(@Nullable Object[] cell) {
    return (boolean[]) Objects.requireNonNull(cell[IS_FIRST]);
  }

  /**
   * The current attempt, for a body that goes on on another thread. Only an asynchronous attempt
   * may ask.
   */
  public static Running running() {
    return (Running) Objects.requireNonNull(read(cell()));
  }

  /** The current attempt's number from 1, or 0 outside any attempt. */
  public static int number() {
    Object current = read(cell());
    return current instanceof Running attempt ? attempt.number() : current == null ? 0 : 1;
  }

  public static Optional<Duration> timeLeft() {
    return read(cell()) instanceof Running attempt ? attempt.timeLeft() : Optional.empty();
  }

  /** The current call's id, or null outside any attempt. */
  public static @Nullable String callId() {
    Object current = read(cell());
    if (current instanceof Running attempt) {
      return attempt.callId();
    }
    if (FIRST.equals(current)) {
      current = UUID.randomUUID().toString();
      swap(cell(), current);
    }
    return (String) current;
  }
}
