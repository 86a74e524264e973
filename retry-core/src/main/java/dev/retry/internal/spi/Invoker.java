package dev.retry.internal.spi;

import dev.retry.Attempt;
import dev.retry.RetryLimitExceededException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Knows how to call one kind of operation. It is separate from the operation, so that a call needs
 * no adapter object.
 *
 * @param <A> the operation
 */
@FunctionalInterface
public interface Invoker<A> {

  /** Makes one attempt. The second argument is null unless {@link #needsAttempt} is true. */
  @Nullable Object attempt(A operation, @Nullable Attempt attempt) throws Throwable;

  default boolean needsAttempt() {
    return false;
  }

  /**
   * The key of a call, or null if it has none. It is asked once for each call. What it throws
   * reaches the caller before any attempt.
   */
  default @Nullable String key(A operation) {
    return null;
  }

  /** The condition that a value must meet to end the call. If it is null, every value does. */
  default @Nullable Predicate<@Nullable Object> accepted() {
    return null;
  }

  /** Whether there is any fallback. If not, {@link #recovery} is never asked. */
  default boolean hasFallback() {
    return false;
  }

  /**
   * The fallback for a call that has ended, if one fits. It returns the same kind of thing as the
   * operation.
   *
   * @param limit null after a hard stop
   * @param failure the last failure, if there was one
   */
  default @Nullable Recovery recovery(
      A operation, @Nullable RetryLimitExceededException limit, @Nullable Throwable failure) {
    return null;
  }

  /** A fallback with its arguments. */
  @FunctionalInterface
  interface Recovery {
    @Nullable Object recover() throws Throwable;

    /**
     * Whether the fallback gets the limit's exception. If not, the last rejected value is closed.
     */
    default boolean getsLimit() {
      return true;
    }
  }
}
