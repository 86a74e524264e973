package dev.retry.internal.spi;

import org.jspecify.annotations.Nullable;

/** Joins one asynchronous call to a return type: how to listen to it, and how to answer in it. */
public interface Channel {

  /** Listens to what an attempt or the fallback returned, and tells {@code result} of it. */
  void observe(Object returned, PendingResult result);

  /**
   * Gives the caller the call's value, or its failure if that is not null. Happens once.
   *
   * @return false if the caller is known to have left
   */
  boolean deliver(@Nullable Object value, @Nullable Throwable failure);

  /** Whether the caller subscribed, so that every attempt runs in its reactive context. */
  default boolean isReactive() {
    return false;
  }

  /** What that context has under this key. */
  default @Nullable Object lookUp(Object key) {
    return null;
  }
}
