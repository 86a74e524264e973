package dev.retry.internal.call;

import dev.retry.internal.spi.CallerContext;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The attempt of the innermost annotated method whose body runs on this thread. */
public final class CurrentAttempt {

  /** An attempt that has an object. Entering it makes a thread one of its own. */
  public interface Running extends CallerContext {
    int number();

    String callId();

    Optional<Duration> timeLeft();
  }

  /** Stands for a first attempt that has no object. Its call's id takes its place, once made. */
  public static final Object FIRST = new Object();

  private static final int IS_FIRST = 0;
  private static final int OTHER = 1;

  // Arrays keep no class loader alive in a pool. FIRST is a flag, since storing a reference in an
  // old object costs a memory fence under G1.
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

  /** For a body that goes on elsewhere. Only inside an asynchronous attempt. */
  public static Running running() {
    return (Running) Objects.requireNonNull(read(cell()));
  }

  /** From 1, or 0 outside any attempt. */
  public static int number() {
    Object current = read(cell());
    return current instanceof Running attempt ? attempt.number() : current == null ? 0 : 1;
  }

  public static Optional<Duration> timeLeft() {
    return read(cell()) instanceof Running attempt ? attempt.timeLeft() : Optional.empty();
  }

  /** Null outside any attempt. */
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
