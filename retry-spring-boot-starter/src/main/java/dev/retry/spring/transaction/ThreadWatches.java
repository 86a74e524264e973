package dev.retry.spring.transaction;

import dev.retry.internal.spi.Guard;
import java.util.ArrayList;
import java.util.List;

/** The watches over the attempts that the current thread works for. Attempts can nest. */
final class ThreadWatches {

  /** The innermost is last. Between calls the list is empty, and so keeps no class loader alive. */
  private static final ThreadLocal<List<Guard.Watch>> WATCHES =
      ThreadLocal.withInitial(ArrayList::new);

  private ThreadWatches() {}

  static void enter(Guard.Watch watch) {
    WATCHES.get().add(watch);
  }

  static void exit(Guard.Watch watch) {
    List<Guard.Watch> watches = WATCHES.get();
    int position = positionOf(watch, watches);
    if (position >= 0) {
      watches.remove(position);
    }
  }

  static boolean isEmpty() {
    return WATCHES.get().isEmpty();
  }

  /** Gives the innermost attempt that entered with this shared watch one of its own. */
  static AttemptWatch replace(SharedWatch shared) {
    List<Guard.Watch> watches = WATCHES.get();
    return ownWatchAt(positionOf(shared, watches), watches);
  }

  /** Gives every attempt a watch of its own, and returns those, the innermost first. */
  static List<AttemptWatch> all() {
    List<Guard.Watch> watches = WATCHES.get();
    if (watches.isEmpty()) {
      return List.of();
    }
    List<AttemptWatch> all = new ArrayList<>(watches.size());
    for (int position = watches.size() - 1; position >= 0; position--) {
      all.add(ownWatchAt(position, watches));
    }
    return all;
  }

  private static AttemptWatch ownWatchAt(int position, List<Guard.Watch> watches) {
    if (watches.get(position) instanceof SharedWatch shared) {
      watches.set(position, new AttemptWatch(shared));
    }
    return (AttemptWatch) watches.get(position);
  }

  /** A search is needed because a coroutine can resume another before its own watch has exited. */
  @SuppressWarnings("ReferenceEquality")
  private static int positionOf(Guard.Watch watch, List<Guard.Watch> watches) {
    for (int position = watches.size() - 1; position >= 0; position--) {
      Guard.Watch at = watches.get(position);
      if (at == watch || (at instanceof AttemptWatch own && own.replaced == watch)) {
        return position;
      }
    }
    return -1;
  }
}
