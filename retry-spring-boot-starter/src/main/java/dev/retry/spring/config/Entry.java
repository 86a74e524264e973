package dev.retry.spring.config;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The settings under {@code retry.defaults} or under one name of {@code retry.strategies}, together
 * with those that the name inherits.
 */
public final class Entry {

  private final String name;
  private final @Nullable Entry defaults;
  private final Map<SettingKey, WrittenValue> own;
  private final EntryProperties values;
  private final boolean faulty;

  /**
   * Creates an entry.
   *
   * @param own the values that are written under this entry's own prefix
   * @param values the own values together with the inherited ones
   * @param defaults the entry that this entry inherits from, or null for {@code retry.defaults}
   * @param hasRefusedKey whether one of the entry's own keys was refused
   */
  public Entry(
      String name,
      Map<SettingKey, WrittenValue> own,
      EntryProperties values,
      @Nullable Entry defaults,
      boolean hasRefusedKey) {
    this.name = name;
    this.own = own;
    this.values = values;
    this.defaults = defaults;
    this.faulty = hasRefusedKey || (defaults != null && defaults.faulty);
  }

  public String name() {
    return name;
  }

  /**
   * Returns the value of every key: the own value, or else the inherited one, or else the default.
   */
  public EntryProperties values() {
    return values;
  }

  /** Returns the full name of a key in this entry, such as {@code retry.defaults.delay}. */
  public String property(String key) {
    return (defaults == null ? "retry.defaults." : "retry.strategies." + name + ".") + key;
  }

  /** Returns the value that is written under this entry's own prefix, if there is one. */
  public @Nullable WrittenValue own(String key) {
    return own.get(Objects.requireNonNull(SettingKey.find(key), key));
  }

  /** Whether this is a named entry that writes the key itself, and does not just inherit it. */
  public boolean writesItself(String key) {
    return defaults != null && own(key) != null;
  }

  /** Returns the entry's own value of a key, or else the inherited one, as it was written. */
  public @Nullable WrittenValue effective(String key) {
    WrittenValue setting = own(key);
    return setting == null && defaults != null ? defaults.own(key) : setting;
  }

  /** Says where the value of a key comes from, for a message. */
  public String place(String key) {
    WrittenValue setting = effective(key);
    return setting == null ? "the default of " + property(key) : setting.place();
  }

  /** Returns the exception types that this entry takes when it is a case. */
  public List<Class<? extends Throwable>> ownTypes() {
    return own("retry-on") == null ? List.of() : values.retryOn();
  }

  /** Returns the statuses that this entry takes when it is a case. */
  public List<String> ownStatuses() {
    return own("retry-on-status") == null ? List.of() : values.retryOnStatus();
  }

  /** Returns the entry of {@code retry.defaults}, or null if this is that entry. */
  public @Nullable Entry defaults() {
    return defaults;
  }

  /**
   * Whether one of its keys was refused. Checks skip such an entry, so that one mistake is not
   * reported twice.
   */
  public boolean isFaulty() {
    return faulty;
  }
}
