package dev.retry.migrate.source;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.openrewrite.java.tree.JavaType;

/** The values that are written in an annotation, with every constant resolved by the compiler. */
public record Attributes(Map<String, Object> values) {

  /** Is empty if the compiler did not get as far as the annotation's values. */
  public static Optional<Attributes> find(
      List<JavaType.FullyQualified> annotations, String className) {
    return annotations.stream()
        .filter(found -> found.getFullyQualifiedName().equals(className))
        .filter(JavaType.Annotation.class::isInstance)
        .map(found -> of((JavaType.Annotation) found))
        .findFirst();
  }

  private static Attributes of(JavaType.Annotation annotation) {
    Map<String, Object> values = new HashMap<>();
    for (JavaType.Annotation.ElementValue value : annotation.getValues()) {
      if (value.getElement() instanceof JavaType.Method element) {
        values.put(element.getName(), value.getValue());
      }
    }
    return new Attributes(values);
  }

  /** Whether the compiler knew every constant and class. It writes a stand-in for the others. */
  public boolean isResolved() {
    return values.keySet().stream()
        .flatMap(attribute -> list(Object.class, attribute).stream())
        .allMatch(
            value ->
                value instanceof JavaType.Annotation nested
                    ? of(nested).isResolved()
                    : !(value instanceof JavaType.Unknown) && !"<error>".equals(value));
  }

  public boolean has(String attribute) {
    return values.containsKey(attribute);
  }

  public String text(String attribute) {
    return String.valueOf(values.getOrDefault(attribute, "")).strip();
  }

  public boolean isTrue(String attribute) {
    return text(attribute).equals("true");
  }

  public double number(String attribute, double unwritten) {
    return values.get(attribute) instanceof Number number ? number.doubleValue() : unwritten;
  }

  public Attributes nested(String attribute) {
    return values.get(attribute) instanceof JavaType.Annotation annotation
        ? of(annotation)
        : new Attributes(Map.of());
  }

  /** Returns the items of the first of these attributes that has any. */
  public <T> List<T> list(Class<T> itemType, String... aliases) {
    for (String attribute : aliases) {
      Object value = values.getOrDefault(attribute, List.of());
      List<?> items =
          value instanceof Object[] array
              ? Arrays.asList(array)
              : value instanceof List<?> list ? list : List.of(value);
      if (!items.isEmpty()) {
        return items.stream().map(itemType::cast).toList();
      }
    }
    return List.of();
  }
}
