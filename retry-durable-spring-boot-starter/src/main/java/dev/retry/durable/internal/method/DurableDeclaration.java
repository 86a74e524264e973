package dev.retry.durable.internal.method;

import dev.retry.durable.Durable;
import dev.retry.spring.method.BeanMethod;
import dev.retry.spring.method.RetryDeclaration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of a method's {@link Durable} as they were written. One that is not set is empty.
 *
 * @param key the {@code key} of the method's {@code @Retryable}
 */
public record DurableDeclaration(
    String name,
    String key,
    String orderedBy,
    String unique,
    String delay,
    String deadline,
    String keep) {

  /**
   * Returns null if the method is not durable. Its placement is null without {@code @Retryable}.
   */
  public static @Nullable DurableDeclaration of(
      BeanMethod method, @Nullable RetryDeclaration placement) {
    return method
        .methodAnnotations()
        .filter(found -> Durable.class.equals(found.getType()))
        .findFirst()
        .map(
            found ->
                new DurableDeclaration(
                    found.getString("value"),
                    placement == null ? "" : placement.annotation().key().strip(),
                    found.getString("orderedBy").strip(),
                    found.getString("unique").strip(),
                    found.getString("delay").strip(),
                    found.getString("deadline").strip(),
                    found.getString("keep").strip()))
        .orElse(null);
  }

  public boolean hasDeadline() {
    return !deadline.isEmpty();
  }

  /**
   * The names of the attributes that are set and that the first version of the table cannot hold.
   */
  public List<String> needingUpgradedTable() {
    return Stream.of(
            Map.entry("key", key),
            Map.entry("orderedBy", orderedBy),
            Map.entry("unique", unique),
            Map.entry("deadline", deadline),
            Map.entry("keep", keep.matches("0+[a-z]*") ? "" : keep))
        .filter(attribute -> !attribute.getValue().isEmpty())
        .map(Map.Entry::getKey)
        .toList();
  }
}
