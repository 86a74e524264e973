package dev.retry.spring.config;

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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.ConversionException;
import org.springframework.util.CollectionUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * One key of the settings, such as {@code max-attempts}. Its name, type, default and range all come
 * from a component of a record such as {@link EntryProperties}.
 */
public final class SettingKey {

  /** The keys of an entry by their canonical names, in the order of the record. */
  public static final Map<String, SettingKey> OF_ENTRY = of(EntryProperties.class);

  /** The keys right under {@code retry}, by their canonical names. */
  public static final Map<String, SettingKey> OF_ROOT = of(RetryProperties.class);

  private final String name;
  private final Method accessor;
  private final Class<?> type;
  private final boolean namesClasses;
  private final @Nullable AllowedValues allowed;
  private final @Nullable Object defaultValue;

  private SettingKey(RecordComponent field, Annotation[] annotations) {
    Name renamed = among(annotations, Name.class);
    DefaultValue preset = among(annotations, DefaultValue.class);
    this.name =
        renamed == null ? DataObjectPropertyName.toDashedForm(field.getName()) : renamed.value();
    this.accessor = field.getAccessor();
    this.type = field.getType();
    this.namesClasses =
        isList() && ResolvableType.forType(field.getGenericType()).resolveGeneric() == Class.class;
    this.allowed = among(annotations, AllowedValues.class);
    this.defaultValue = preset == null ? null : convert(String.join(",", preset.value()));
    ReflectionUtils.makeAccessible(accessor);
  }

  private static <A> @Nullable A among(Annotation[] annotations, Class<A> wanted) {
    return CollectionUtils.findValueOfType(Arrays.asList(annotations), wanted);
  }

  /** Returns the keys of a record with one constructor, by their canonical names. */
  public static Map<String, SettingKey> of(Class<? extends Record> type) {
    Annotation[][] annotations = BeanUtils.getResolvableConstructor(type).getParameterAnnotations();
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

  /** Finds the key of an entry that has this name, in any spelling. */
  public static @Nullable SettingKey find(String typed) {
    return OF_ENTRY.get(Spelling.canonical(typed));
  }

  public static List<String> names(Map<String, SettingKey> keys) {
    return keys.values().stream().map(SettingKey::name).toList();
  }

  public String name() {
    return name;
  }

  /** Returns the value that the key has where nobody writes it, or null if it has none then. */
  public @Nullable Object defaultValue() {
    return defaultValue;
  }

  /** Returns the key without which this key has no effect, if there is one. */
  public @Nullable SettingKey needs() {
    return allowed == null || allowed.needs().isEmpty() ? null : find(allowed.needs());
  }

  /** Whether the key is read only at start-up. */
  public boolean isFixed() {
    return allowed != null && allowed.fixed();
  }

  public boolean namesClasses() {
    return namesClasses;
  }

  /** Whether an HTTP request may override the key. It may not name classes or methods. */
  public boolean isOpenToRequests() {
    return !namesClasses && !isFixed();
  }

  public boolean isList() {
    return type == List.class;
  }

  /** Whether the text is {@code none}, and this key takes that word. */
  public boolean isRemovedBy(String text) {
    return allowed != null && allowed.none() && text.equalsIgnoreCase("none");
  }

  /** Returns the value after {@code none}. A limit is gone, and a flag is back at its default. */
  public @Nullable Object removedValue() {
    return type.isPrimitive() || isList() ? defaultValue : null;
  }

  /** Returns the value of this key in a record, or null if the key has no value there. */
  public @Nullable Object valueIn(Record properties) {
    return ReflectionUtils.invokeMethod(accessor, properties);
  }

  /**
   * Reads a text as a value of this key. The items of a list stay texts.
   *
   * @return null if the text is unreadable or out of range
   */
  public @Nullable Object parse(String text) {
    try {
      Object value = convert(text);
      return value != null && accepts(value, text) ? value : null;
    } catch (ConversionException | NumberFormatException unreadable) {
      return null;
    }
  }

  private @Nullable Object convert(String text) {
    if (isList()) {
      return List.of(StringUtils.tokenizeToStringArray(text, ","));
    }
    if (type == Percentage.class) {
      return Percentage.parse(text);
    }
    if (type == CircuitSetting.class) {
      return CircuitSetting.parse(text);
    }
    return ApplicationConversionService.getSharedInstance().convert(text, type);
  }

  private boolean accepts(Object value, String text) {
    if (value instanceof Enum<?> choice) {
      return choice.name().equalsIgnoreCase(text); // Spring would also take "${never}" for never.
    }
    if (value instanceof Duration duration) {
      return isInRange(duration.getSeconds() + duration.getNano() / 1e9);
    }
    if (value instanceof Percentage share) {
      return isInRange(share.value());
    }
    if (value instanceof CircuitSetting circuit) {
      return circuit.forcedOpen() || isInRange(circuit.failureRate());
    }
    // Spring would also take "1 0" for ten, and "2d" for two.
    return !(value instanceof Number) || isInRange(new BigDecimal(text).doubleValue());
  }

  private boolean isInRange(double number) {
    return allowed == null
        || (number >= allowed.min() && number <= allowed.max() && (number != 0 || allowed.zero()));
  }

  /** Returns every value of a key that has only a few, and an empty list for any other key. */
  public List<String> choices() {
    if (type.isEnum()) {
      return Stream.of(type.getEnumConstants())
          .map(choice -> choice.toString().toLowerCase(Locale.ROOT))
          .toList();
    }
    return type == boolean.class ? List.of("true", "false") : List.of();
  }

  /** Returns the sentence that tells a user what a value must be. */
  public String cure() {
    String words = allowed == null || allowed.words().isEmpty() ? wordsOfType() : allowed.words();
    return "Write "
        + words
        + (isRemovedBy("none") ? ". To remove an inherited value, write none." : ".");
  }

  private String wordsOfType() {
    if (type.isEnum()) {
      return "one of " + String.join(", ", choices());
    }
    if (type == Duration.class) {
      return isInRange(0)
          ? "a duration of zero or more: a whole number and a unit, such as 500ms or 2s"
          : "a positive duration such as 500ms or 10s";
    }
    if (namesClasses) {
      return "the full names of exception classes, such as java.io.IOException";
    }
    if (type == String.class) {
      return "a text";
    }
    return isList() ? "a list" : type == boolean.class ? "true or false" : "a whole number";
  }
}
