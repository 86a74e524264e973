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
 * Everything under {@code retry} at one moment.
 *
 * @param root the keys right under {@code retry}
 * @param entries by canonical name
 * @param written the value that won, by key, under the canonical name of its entry or {@link #ROOT}
 * @param beans the names of the {@code Strategy} beans, by their canonical form
 * @param problems what was refused; it is reported with the rest when the beans are there
 * @param warnings about properties that have no effect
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

  /** The section of the keys right under {@code retry}. No canonical name has a dot. */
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

  /** {@code retry.enabled}, if it is false. */
  public @Nullable WrittenValue switchedOff() {
    return root.enabled() ? null : writtenUnder(ROOT).get(SettingKey.OF_ROOT.get("enabled"));
  }

  public List<Entry> allEntries() {
    List<Entry> all = new ArrayList<>(entries.values());
    all.add(0, defaults);
    return all;
  }

  /** The entry of this name; one that only inherits if nothing is written for it. */
  public Entry entry(String name) {
    String key = Spelling.canonical(name);
    Entry entry = key.equals(DEFAULT) ? defaults : entries.get(key);
    return entry == null ? new Entry(name, Map.of(), defaults.values(), defaults, false) : entry;
  }

  /** The name of a bean or entry as it is declared; null if there is none. */
  public @Nullable String declared(String name) {
    String key = Spelling.canonical(name);
    Entry entry = key.equals(DEFAULT) ? defaults : entries.get(key);
    return beans.getOrDefault(key, entry == null ? null : entry.name());
  }

  /** Of all beans and entries, in their order. */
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

  /** A value as a properties file would have it, but a share as a number and a list as a list. */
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
