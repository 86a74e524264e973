package dev.retry.spring.config;

import dev.retry.spring.config.read.RecordBinder;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.core.ResolvableType;
import org.springframework.util.CollectionUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** A field of {@link EntryProperties} or {@link RetryProperties}, seen as a key. */
public final class SettingKey {

  /** By canonical name, in the order of the fields. */
  public static final Map<String, SettingKey> OF_ENTRY = of(EntryProperties.class);

  public static final Map<String, SettingKey> OF_ROOT = of(RetryProperties.class);

  private final String name;
  private final Method accessor;
  private final ResolvableType type;
  private final @Nullable Allowed allowed;
  private final @Nullable Object unwritten;

  private SettingKey(RecordComponent field, Annotation[] annotations) {
    Name renamed = among(annotations, Name.class);
    DefaultValue preset = among(annotations, DefaultValue.class);
    this.name =
        renamed == null ? DataObjectPropertyName.toDashedForm(field.getName()) : renamed.value();
    this.accessor = field.getAccessor();
    this.type = ResolvableType.forType(field.getGenericType());
    this.allowed = among(annotations, Allowed.class);
    this.unwritten =
        preset == null ? null : RecordBinder.bind(type, String.join(",", preset.value()), null);
  }

  private static <A> @Nullable A among(Annotation[] annotations, Class<A> wanted) {
    return CollectionUtils.findValueOfType(Arrays.asList(annotations), wanted);
  }

  private static Map<String, SettingKey> of(Class<? extends Record> type) {
    Annotation[][] annotations = type.getConstructors()[0].getParameterAnnotations();
    RecordComponent[] fields = type.getRecordComponents();
    Map<String, SettingKey> keys = new LinkedHashMap<>();
    for (int i = 0; i < fields.length; i++) {
      if (fields[i].getType() != EntryProperties.class && fields[i].getType() != Map.class) {
        var key = new SettingKey(fields[i], annotations[i]);
        keys.put(Spelling.canonical(key.name), key);
      }
    }
    return Collections.unmodifiableMap(keys);
  }

  /** The key of an entry that has this name, in any spelling. */
  public static @Nullable SettingKey find(String typed) {
    return OF_ENTRY.get(Spelling.canonical(typed));
  }

  public static List<String> names(Map<String, SettingKey> keys) {
    return keys.values().stream().map(SettingKey::name).toList();
  }

  public String name() {
    return name;
  }

  public ResolvableType type() {
    return type;
  }

  /** Its default, if it has one. */
  public @Nullable Object unwritten() {
    return unwritten;
  }

  /** The key without which this one has no effect. */
  public @Nullable SettingKey needs() {
    return allowed == null || allowed.needs().isEmpty() ? null : find(allowed.needs());
  }

  /** Whether only start-up reads it. */
  public boolean isFixed() {
    return allowed != null && allowed.fixed();
  }

  public boolean namesClasses() {
    return isList() && type.resolveGeneric() == Class.class;
  }

  public boolean isList() {
    return type.toClass() == List.class;
  }

  public boolean isRemovedBy(String text) {
    return allowed != null && allowed.none() && text.equalsIgnoreCase("none");
  }

  /** Null if it has no value there. */
  public @Nullable Object valueIn(Record properties) {
    return ReflectionUtils.invokeMethod(accessor, properties);
  }

  /** Whether what the binder made of the text is a value of this key. */
  public boolean accepts(Object value, String text) {
    if (value instanceof Enum<?> choice) {
      return choice.name().equalsIgnoreCase(text); // The binder would take "${never}" too.
    }
    if (value instanceof Duration duration) {
      return isInRange(duration.getSeconds() + duration.getNano() / 1e9);
    }
    if (value instanceof Percentage share) {
      return isInRange(share.value());
    }
    // The binder would also take "1 0" for ten, and "2d" for two.
    return !(value instanceof Number) || isInRange(new BigDecimal(text).doubleValue());
  }

  private boolean isInRange(double number) {
    return allowed == null
        || (number >= allowed.min() && number <= allowed.max() && (number != 0 || allowed.zero()));
  }

  /** The sentence that says what a value must be. */
  public String cure() {
    String words = allowed == null || allowed.words().isEmpty() ? wordsOfType() : allowed.words();
    return "Write "
        + words
        + (isRemovedBy("none") ? ". To remove an inherited value, write none." : ".");
  }

  private String wordsOfType() {
    Class<?> raw = type.toClass();
    if (raw.isEnum()) {
      return "one of "
          + StringUtils.arrayToDelimitedString(raw.getEnumConstants(), ", ")
              .toLowerCase(Locale.ROOT);
    }
    if (raw == Duration.class) {
      return isInRange(0)
          ? "a duration of zero or more: a whole number and a unit, such as 500ms or 2s"
          : "a positive duration such as 500ms or 10s";
    }
    if (namesClasses()) {
      return "the full names of exception classes, such as java.io.IOException";
    }
    return isList() ? "a list" : raw == boolean.class ? "true or false" : "a whole number";
  }
}
