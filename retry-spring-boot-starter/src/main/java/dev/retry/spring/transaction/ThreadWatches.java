package dev.retry.spring.transaction;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The watches over the attempts that the current thread works for. Attempts can nest. */
final class ThreadWatches {

  private static final ThreadLocal<@Nullable Deque<AttemptWatch>> WATCHES = new ThreadLocal<>();

  private ThreadWatches() {}

  static void enter(AttemptWatch watch) {
    Deque<AttemptWatch> watches = WATCHES.get();
    if (watches == null) {
      watches = new ArrayDeque<>(3);
      WATCHES.set(watches);
    }
    watches.push(watch);
  }

  static void exit(AttemptWatch watch) {
    Deque<AttemptWatch> watches = WATCHES.get();
    if (watches != null) {
      watches.removeFirstOccurrence(watch);
    }
  }

  static boolean isEmpty() {
    Deque<AttemptWatch> watches = WATCHES.get();
    return watches == null || watches.isEmpty();
  }

  /** Returns the watches, the innermost first. */
  static List<AttemptWatch> all() {
    Deque<AttemptWatch> watches = WATCHES.get();
    return watches == null || watches.isEmpty() ? List.of() : List.copyOf(watches);
  }
}
