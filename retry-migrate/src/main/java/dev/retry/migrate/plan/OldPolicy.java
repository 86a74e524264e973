package dev.retry.migrate.plan;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a named strategy must do. All methods with equal policies share one name.
 *
 * @param keys the keys of its entry, which say how often and after which waits
 * @param strategyCode the lambda for a {@code Strategy} bean, where keys cannot say that
 * @param rule which failures are retried, where an annotation cannot say that
 * @param listeners the names of the spring-retry listeners that must hear it. An empty list stands
 *     for all of them, and null for none
 */
public record OldPolicy(
    Map<String, String> keys,
    @Nullable String strategyCode,
    @Nullable Rule rule,
    @Nullable List<String> listeners) {

  /**
   * A rule for a {@code RetryCustomizer}.
   *
   * @param retried the full names of exception classes
   * @param notRetried the same, for classes that spring-retry weighs against the first list
   * @param condition the code that evaluates an {@code exceptionExpression} for {@code failure}
   */
  public record Rule(List<String> retried, List<String> notRetried, @Nullable String condition) {}

  public boolean needsBeans() {
    return strategyCode != null || rule != null || listeners != null;
  }
}
