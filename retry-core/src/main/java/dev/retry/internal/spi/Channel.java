package dev.retry.internal.spi;

import org.jspecify.annotations.Nullable;

/**
 * Joins one asynchronous call to its return type. It listens to attempts, and answers the caller.
 */
public interface Channel {

  /** Listens to what an attempt or the fallback returned, and reports the end to {@code result}. */
  void observe(Object returned, PendingResult result);

  /**
   * Gives the caller the call's value, or its failure if that is not null. This happens once.
   *
   * @return false if the caller is known to have left
   */
  boolean deliver(@Nullable Object value, @Nullable Throwable failure);

  /** Whether the caller subscribed, so that every attempt runs in its reactive context. */
  default boolean isReactive() {
    return false;
  }

  /** What the caller's reactive context has under this key, or null. */
  default @Nullable Object lookUp(Object key) {
    return null;
  }
}
