package dev.retry.durable.internal.json;

import static dev.retry.durable.internal.json.StoredJson.MAPPER;

import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.ser.PropertyWriter;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Counts the classes inside a value by their place, to compare it with its copy from JSON. JSON
 * turns a subclass into its base class without a word.
 */
final class RoundTripCheck {

  private final SerializerProvider writers = MAPPER.getSerializerProviderInstance();

  /** How many of each class a place has. */
  private final Map<String, Map<String, Integer>> classes = new LinkedHashMap<>();

  private final Set<Object> ancestors = Collections.newSetFromMap(new IdentityHashMap<>());

  private RoundTripCheck(@Nullable Object value) throws JsonMappingException {
    add("", value);
  }

  /** Says what has another class in the copy, or null. All kinds of collection count as one. */
  static @Nullable String change(@Nullable Object value, @Nullable Object copy)
      throws JsonMappingException {
    if (value == null || (value instanceof String && value.equals(copy))) {
      return null;
    }
    Map<String, Map<String, Integer>> after = new RoundTripCheck(copy).classes;
    for (var place : new RoundTripCheck(value).classes.entrySet()) {
      Map<String, Integer> now = after.getOrDefault(place.getKey(), place.getValue());
      String gone = surplus(place.getValue(), now);
      if (!gone.isEmpty()) {
        String come = surplus(now, place.getValue());
        return gone
            + (place.getKey().isEmpty() ? "" : " at " + place.getKey())
            + " would come back as "
            + (come.isEmpty() ? "nothing" : come);
      }
    }
    return null;
  }

  private static String surplus(Map<String, Integer> counts, Map<String, Integer> others) {
    return counts.keySet().stream()
        .filter(type -> counts.getOrDefault(type, 0) > others.getOrDefault(type, 0))
        .collect(Collectors.joining(" and "));
  }

  private void add(String place, @Nullable Object value) throws JsonMappingException {
    if (value == null) {
      return;
    }
    Class<?> type =
        value instanceof Collection
            ? Collection.class
            : value instanceof Map ? Map.class : value.getClass();
    if (type == Class.class) {
      throw JsonMappingException.from(writers, "A row may name no class to load");
    }
    classes
        .computeIfAbsent(place, unused -> new TreeMap<>())
        .merge(type.getName(), 1, Integer::sum);
    if (!ancestors.add(value)) {
      return;
    }
    if (value instanceof Collection<?> elements) {
      addAll(place + "[]", elements);
    } else if (value instanceof Object[] elements) {
      addAll(place + "[]", Arrays.asList(elements));
    } else if (value instanceof Map<?, ?> map) {
      addAll(place + "[key]", map.keySet());
      addAll(place + "[]", map.values());
    } else if (value instanceof Optional<?> optional) {
      add(place + ".get()", optional.orElse(null));
    } else {
      for (Iterator<PropertyWriter> all = writers.findValueSerializer(type).properties();
          all.hasNext(); ) {
        PropertyWriter property = all.next();
        if (property.getMember() != null && property.getAnnotation(JsonSerialize.class) == null) {
          add(place + "." + property.getName(), property.getMember().getValue(value));
        }
      }
    }
    ancestors.remove(value);
  }

  private void addAll(String place, Collection<?> values) throws JsonMappingException {
    for (Object value : values) {
      add(place, value);
    }
  }
}
