package dev.retry.durable;

import dev.retry.durable.internal.admin.CallCriteria;

/**
 * Selects stored calls for {@link DurableCalls}. A filter is immutable: each method returns a new
 * filter. Start from {@link #all()}; this interface is not meant to be implemented.
 *
 * <pre>{@code
 * CallFilter.all().name("webhook").key(customerId).state(CallState.DEAD)
 * }</pre>
 */
public interface CallFilter {

  /** Matches every call. */
  static CallFilter all() {
    return CallCriteria.ALL;
  }

  /** Matches only the calls with this value of {@link Durable}. */
  CallFilter name(String name);

  /** Matches only the calls for which the {@code key} of {@code @Retryable} gave this text. */
  CallFilter key(String key);

  /** Matches only the calls in this state. */
  CallFilter state(CallState state);
}
