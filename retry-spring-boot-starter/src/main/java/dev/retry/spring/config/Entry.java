package dev.retry.spring.config;

import dev.retry.spring.config.read.RecordBinder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The keys written under one prefix, and those that it inherits. */
public final class Entry {

  private final String name;
  private final @Nullable Entry defaults;
  private final Map<SettingKey, WrittenValue> own;
  private final EntryProperties values;
  private final boolean faulty;

  /**
   * Binds the keys.
   *
   * @param defaults null for the defaults themselves
   * @param problems of this entry alone
   */
  public Entry(
      String name,
      Map<SettingKey, WrittenValue> own,
      @Nullable Entry defaults,
      @Nullable ClassLoader classes,
      Problems problems) {
    this.name = name;
    this.defaults = defaults;
    this.own = own;
    this.values =
        new RecordBinder(classes, problems)
            .fill(
                EntryProperties.class,
                SettingKey.OF_ENTRY.values(),
                own,
                defaults == null ? null : defaults.values);
    this.faulty = !problems.isEmpty() || (defaults != null && defaults.faulty);
  }

  public String name() {
    return name;
  }

  /** Its own over the inherited ones. */
  public EntryProperties values() {
    return values;
  }

  /** The full name of one of its keys. */
  public String property(String key) {
    return (defaults == null ? "retry.defaults." : "retry.strategies." + name + ".") + key;
  }

  public @Nullable WrittenValue own(String key) {
    return own.get(Objects.requireNonNull(SettingKey.find(key), key));
  }

  public @Nullable WrittenValue effective(String key) {
    WrittenValue setting = own(key);
    return setting == null && defaults != null ? defaults.own(key) : setting;
  }

  /** Where the value of a key comes from. */
  public String place(String key) {
    WrittenValue setting = effective(key);
    return setting == null ? "the default of " + property(key) : setting.place();
  }

  /** The types that it takes as a case. */
  public List<Class<? extends Throwable>> ownTypes() {
    return own("retry-on") == null ? List.of() : values.retryOn();
  }

  /** The statuses that it takes as a case. */
  public List<String> ownStatuses() {
    return own("retry-on-status") == null ? List.of() : values.retryOnStatus();
  }

  /** The entry that it inherits from; null for that one. */
  public @Nullable Entry defaults() {
    return defaults;
  }

  /** Whether a key was refused, so that what it now lacks is no second mistake. */
  public boolean isFaulty() {
    return faulty;
  }
}
