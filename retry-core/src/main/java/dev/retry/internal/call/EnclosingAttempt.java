package dev.retry.internal.call;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A running attempt as the calls that start inside it know it. They borrow its place, its turn and
 * its probe, and the waits that they skip on a virtual clock count as its time too. An attempt that
 * has none of these needs no such object.
 */
final class EnclosingAttempt {

  private static final ThreadLocal<@Nullable EnclosingAttempt> CURRENT = new ThreadLocal<>();

  /**
   * Cleared when the attempt ends. Otherwise a chain of calls that start one another would leak.
   */
  private volatile @Nullable Call<?> call;

  EnclosingAttempt(Call<?> call) {
    this.call = call;
  }

  static @Nullable EnclosingAttempt current() {
    return CURRENT.get();
  }

  /** Makes an attempt the current one of this thread, and returns the one that was. */
  static @Nullable EnclosingAttempt swap(@Nullable EnclosingAttempt next) {
    EnclosingAttempt previous = CURRENT.get();
    CURRENT.set(next);
    return previous;
  }

  void close() {
    call = null;
  }

  /** The calls whose attempts are still running, from the innermost outwards. */
  static List<Call<?>> callsAround(@Nullable EnclosingAttempt innermost) {
    List<Call<?>> all = new ArrayList<>(0);
    Call<?> next = innermost == null ? null : innermost.call;
    while (next != null) {
      all.add(next);
      next = next.enclosing == null ? null : next.enclosing.call;
    }
    return all;
  }

  /** The admissions of those calls. */
  static List<Admission> admissionsAround(@Nullable EnclosingAttempt innermost) {
    return innermost == null
        ? List.of()
        : callsAround(innermost).stream().map(Call::admission).filter(Objects::nonNull).toList();
  }
}
