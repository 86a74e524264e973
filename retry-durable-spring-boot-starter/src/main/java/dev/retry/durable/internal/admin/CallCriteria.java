package dev.retry.durable.internal.admin;

import dev.retry.durable.CallFilter;
import dev.retry.durable.CallState;
import dev.retry.spring.config.Spelling;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The values of a {@link CallFilter}, which its public interface does not show. Null means any. */
public record CallCriteria(@Nullable String name, @Nullable String key, @Nullable CallState state)
    implements CallFilter {

  public static final CallCriteria ALL = new CallCriteria(null, null, null);

  static CallCriteria of(CallFilter filter) {
    if (filter instanceof CallCriteria criteria) {
      return criteria;
    }
    throw new IllegalArgumentException(
        "The filter must be made from CallFilter.all(), but is " + filter + ".");
  }

  /** For the log, such as {@code name "webhook", state DEAD}. */
  String describe() {
    return (name == null ? "" : "name \"" + Spelling.brief(name) + "\", ")
        + (key == null ? "" : "key \"" + Spelling.brief(key) + "\", ")
        + "state "
        + (state == null ? "any" : state);
  }

  // A null that meant "any" would turn the cancelling of one customer's calls into everybody's.

  @Override
  public CallCriteria name(String name) {
    return new CallCriteria(Objects.requireNonNull(name, "name must not be null"), key, state);
  }

  @Override
  public CallCriteria key(String key) {
    return new CallCriteria(name, Objects.requireNonNull(key, "key must not be null"), state);
  }

  @Override
  public CallCriteria state(CallState state) {
    return new CallCriteria(name, key, Objects.requireNonNull(state, "state must not be null"));
  }
}
