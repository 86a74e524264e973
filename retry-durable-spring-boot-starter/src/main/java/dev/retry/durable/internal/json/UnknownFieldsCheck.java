package dev.retry.durable.internal.json;

import static dev.retry.durable.internal.json.StoredJson.MAPPER;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Notices a stored object of which the parameter's class knows no field. Unknown fields are skipped
 * so that a class can change, but an object with no known field was probably written by another
 * application that shares the table.
 */
final class UnknownFieldsCheck {

  private UnknownFieldsCheck() {}

  /** The class that was read from such an object, in the value or its elements, or null. */
  static @Nullable Class<?> find(JsonNode stored, @Nullable Object value) {
    if (value instanceof Optional<?> optional) {
      return find(stored, optional.orElse(null));
    }
    if (value instanceof Object[] elements) {
      return find(stored, Arrays.asList(elements));
    }
    // The elements are of one kind, so the first stands for all.
    if (value instanceof Collection<?> elements) {
      return elements.isEmpty() ? null : find(stored.path(0), elements.iterator().next());
    }
    if (value instanceof Map<?, ?> map) {
      return map.isEmpty() || stored.isEmpty()
          ? null
          : find(stored.iterator().next(), map.values().iterator().next());
    }
    return value != null && stored.isObject() && !stored.isEmpty() && knowsNoField(stored, value)
        ? value.getClass()
        : null;
  }

  private static boolean knowsNoField(JsonNode stored, Object value) {
    try {
      JsonNode known = MAPPER.valueToTree(value);
      // A field may also have been read under an alias. Then the value differs from an empty one.
      return stored.properties().stream().noneMatch(field -> known.has(field.getKey()))
          && known.equals(MAPPER.valueToTree(MAPPER.readValue("{}", value.getClass())));
    } catch (IOException | IllegalArgumentException cannotTell) {
      return false;
    }
  }
}
