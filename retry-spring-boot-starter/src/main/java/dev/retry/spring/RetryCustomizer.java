package dev.retry.spring;

import dev.retry.Retry;

/**
 * A bean that adds what no key can say. It reaches annotated methods and {@link Retries} alike.
 *
 * <pre>{@code
 * RetryCustomizer declined = (name, builder) -> builder.doNotRetryIf(Cards::isDeclined);
 * }</pre>
 */
@FunctionalInterface
public interface RetryCustomizer {

  /**
   * Runs for every name after its keys are applied, and again at each change of the settings. So
   * make anything that has a state, such as a budget, outside this method.
   *
   * @param name {@code default} for {@code retry.defaults}
   */
  void customize(String name, Retry.Builder builder);
}
