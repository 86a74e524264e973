package dev.retry.spring.config;

import dev.retry.internal.time.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The settings under {@code retry} at one moment. A change makes a new object.
 *
 * @param root the keys right under {@code retry}
 * @param entries the entries under {@code retry.strategies}, by canonical name
 * @param written the written values of each entry, under the entry's canonical name or {@link
 *     #ROOT}
 * @param beans the names of the {@code Strategy} beans, by their canonical form
 * @param problems what was refused. It is reported with all other mistakes once the beans exist
 * @param warnings the warnings about properties that have no effect
 */
public record Settings(
    RetryProperties root,
    Entry defaults,
    Map<String, Entry> entries,
    Map<String, Map<SettingKey, WrittenValue>> written,
    Map<String, String> beans,
    Problems problems,
    List<String> warnings) {

  /** The name under which {@code retry.defaults} is a strategy. */
  public static final String DEFAULT = "default";

  /**
   * The name under which {@link #written} holds the keys right under {@code retry}. It cannot clash
   * with an entry, because no canonical name has a dot.
   */
  public static final String ROOT = ".";

  /** Whether endpoints may show the arguments of stored calls. */
  public boolean showsArguments() {
    return root.endpointShowArguments();
  }

  /** Whether endpoints may change anything. */
  public boolean isWritable() {
    return root.endpointWritable();
  }

  public int adviceOrder() {
    return root.adviceOrder();
  }

  public Duration shutdownGrace() {
    return root.shutdownGrace();
  }

  /** Returns the written {@code retry.enabled} if it is false, and otherwise null. */
  public @Nullable WrittenValue switchedOff() {
    return root.enabled() ? null : writtenUnder(ROOT).get(SettingKey.OF_ROOT.get("enabled"));
  }

  public List<Entry> allEntries() {
    List<Entry> all = new ArrayList<>(entries.values());
    all.add(0, defaults);
    return all;
  }

  /**
   * Returns the entry of this name. If nothing is written for the name, the entry only inherits.
   */
  public Entry entry(String name) {
    String key = Spelling.canonical(name);
    Entry entry = key.equals(DEFAULT) ? defaults : entries.get(key);
    return entry == null ? new Entry(name, Map.of(), defaults.values(), defaults, false) : entry;
  }

  /** Returns a name as its bean or entry spells it, or null if neither exists. */
  public @Nullable String declared(String name) {
    String key = Spelling.canonical(name);
    Entry entry = key.equals(DEFAULT) ? defaults : entries.get(key);
    return beans.getOrDefault(key, entry == null ? null : entry.name());
  }

  /** Returns the names of all beans and entries, in alphabetical order. */
  public List<String> names() {
    Map<String, String> names = new TreeMap<>(beans);
    entries.forEach((key, entry) -> names.putIfAbsent(key, entry.name()));
    return List.copyOf(names.values());
  }

  public String cureForUnknown(String name) {
    String typed = Spelling.brief(name);
    if (Spelling.canonical(typed).equals("defaults")) {
      return "The name of retry.defaults is \"default\".";
    }
    List<String> known = names();
    return Spelling.didYouMean(typed, known)
        + (known.isEmpty() ? "No strategy has a name yet" : "Known: " + String.join(", ", known))
        + ". Declare a Strategy bean of that name or add retry.strategies."
        + typed
        + ".";
  }

  public Map<SettingKey, WrittenValue> writtenUnder(String section) {
    return written.getOrDefault(section, Map.of());
  }

  /**
   * Returns a value as the endpoint and the log show it. A share is a number, a list stays a list,
   * and anything else looks as in a properties file.
   */
  public static Object shown(@Nullable Object value) {
    if (value instanceof Duration duration) {
      return Durations.text(duration);
    }
    if (value instanceof Collection<?> items) {
      return items.stream().map(Settings::shown).toList();
    }
    if (value instanceof Enum<?> choice) {
      return choice.name().toLowerCase(Locale.ROOT);
    }
    if (value instanceof CircuitSetting circuit) {
      return circuit.forcedOpen() ? "open" : circuit.failureRate();
    }
    if (value instanceof Class<?> type) {
      return type.getName();
    }
    return value instanceof Percentage share
        ? share.value()
        : Objects.requireNonNullElse(value, "none");
  }
}
