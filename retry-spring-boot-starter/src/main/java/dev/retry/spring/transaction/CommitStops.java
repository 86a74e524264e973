package dev.retry.spring.transaction;

import dev.retry.internal.policy.Causes;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the failures at which a retry stopped because of a commit, so that a retry further out
 * stops too, on whichever thread it runs.
 */
final class CommitStops {

  /**
   * One such stop.
   *
   * @param certain false if the outcome of the commit is unknown
   */
  record Stop(int number, boolean certain) {}

  private static final AtomicInteger COUNT = new AtomicInteger();
  private static final Map<Throwable, Stop> STOPS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private CommitStops() {}

  static int count() {
    return COUNT.get();
  }

  static void add(Throwable failure, boolean certain) {
    // Otherwise an older exception that equals this one would remain the weak key.
    STOPS.remove(failure);
    STOPS.put(failure, new Stop(COUNT.incrementAndGet(), certain));
  }

  /**
   * Finds a stop in the failure's chain that happened after {@link #count} had this value. An older
   * stop belongs to a constant exception that is thrown again.
   */
  static @Nullable Stop since(int count, Throwable failure) {
    if (COUNT.get() == count) {
      return null; // Nearly every failure leaves here, and so takes no lock.
    }
    Throwable stopped =
        Causes.first(
            failure,
            link -> {
              Stop stop = STOPS.get(link);
              return stop != null && stop.number - count > 0;
            });
    return stopped == null ? null : STOPS.get(stopped);
  }
}
