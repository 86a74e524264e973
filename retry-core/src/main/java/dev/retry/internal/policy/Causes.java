package dev.retry.internal.policy;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Searches a failure and its causes. */
public final class Causes {

  private Causes() {}

  public static boolean any(@Nullable Throwable failure, Predicate<Throwable> test) {
    return first(failure, test) != null;
  }

  /** The outermost link that passes the test. A cyclic chain ends once it has been seen whole. */
  @SuppressWarnings("ReferenceEquality")
  public static @Nullable Throwable first(@Nullable Throwable failure, Predicate<Throwable> test) {
    // Brent's cycle detection: the mark moves up at every power of two.
    Throwable mark = null;
    int links = 0;
    for (Throwable link = failure; link != null && link != mark; link = link.getCause()) {
      if (test.test(link)) {
        return link;
      }
      if (Integer.bitCount(++links) == 1) {
        mark = link;
      }
    }
    return null;
  }
}
