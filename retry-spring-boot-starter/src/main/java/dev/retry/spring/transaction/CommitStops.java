package dev.retry.spring.transaction;

import dev.retry.internal.policy.Causes;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The failures at which a retry stopped over a commit, for retries further out on any thread. */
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
    STOPS.remove(failure); // Or an older exception that equals it would stay the key.
    STOPS.put(failure, new Stop(COUNT.incrementAndGet(), certain));
  }

  /** A stop in the chain since that count. An older one is of a constant that is thrown again. */
  static @Nullable Stop since(int count, Throwable failure) {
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
