package dev.retry;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A running attempt as the calls that start inside it know it. They borrow its turn and its probe,
 * and the waits that they skip on a virtual clock are its time too. An attempt with none of these
 * has no nest.
 */
final class Nest {

  private static final ThreadLocal<@Nullable Nest> CURRENT = new ThreadLocal<>();

  /** Dropped at its end, or calls that start one another would all be kept. */
  private volatile @Nullable RunningAttempt attempt;

  Nest(RunningAttempt attempt) {
    this.attempt = attempt;
  }

  static @Nullable Nest current() {
    return CURRENT.get();
  }

  static @Nullable Nest swap(@Nullable Nest next) {
    Nest previous = CURRENT.get();
    CURRENT.set(next);
    return previous;
  }

  void close() {
    attempt = null;
  }

  /** The attempts that are still running, from this nest outwards. */
  static List<RunningAttempt> around(@Nullable Nest nest) {
    List<RunningAttempt> all = new ArrayList<>(0);
    RunningAttempt at = nest == null ? null : nest.attempt;
    while (at != null) {
      all.add(at);
      at = at.call.enclosing == null ? null : at.call.enclosing.attempt;
    }
    return all;
  }
}
