package dev.retry.internal.call;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The caller's condition did not accept a value.
 *
 * @param conditionFailure what the condition threw instead of answering, if it did
 */
record Rejection(@Nullable Throwable conditionFailure) {

  /** Returns null if the value is accepted. Without a condition, every value is. */
  static @Nullable Rejection of(
      @Nullable Object value, @Nullable Predicate<@Nullable Object> accepted) {
    try {
      return accepted == null || accepted.test(value) ? null : new Rejection(null);
    } catch (Throwable thrown) {
      return new Rejection(thrown);
    }
  }
}
