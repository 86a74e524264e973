package dev.retry.internal.spi;

import dev.retry.Attempt;
import dev.retry.RetryLimitExceededException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Knows how to call one kind of operation. It is apart from the operation so that a call needs no
 * adapter object.
 *
 * @param <A> the operation
 */
@FunctionalInterface
public interface Invoker<A> {

  /** The attempt is null unless it {@link #needsAttempt}. */
  @Nullable Object attempt(A operation, @Nullable Attempt attempt) throws Throwable;

  default boolean needsAttempt() {
    return false;
  }

  /** Which values end the call; all, if null. */
  default @Nullable Predicate<@Nullable Object> accepted() {
    return null;
  }

  /** If not, {@link #recovery} is never asked. */
  default boolean hasFallback() {
    return false;
  }

  /**
   * The fallback for a call that has ended, if one fits. It returns the same kind of thing as the
   * operation.
   *
   * @param limit null after a hard stop
   * @param failure the last one, if any
   */
  default @Nullable Recovery recovery(
      A operation, @Nullable RetryLimitExceededException limit, @Nullable Throwable failure) {
    return null;
  }

  /** A fallback with its arguments. */
  @FunctionalInterface
  interface Recovery {
    @Nullable Object recover() throws Throwable;

    /** If not, nobody gets the last rejected value, and it is closed. */
    default boolean getsLimit() {
      return true;
    }
  }
}
