package dev.retry.spring.strategy;

import static java.util.stream.Collectors.toMap;

import dev.retry.spring.config.Logs;
import dev.retry.spring.config.SettingKey;
import dev.retry.spring.config.Settings;
import dev.retry.spring.config.WrittenValue;
import dev.retry.spring.config.read.RawProperty;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Logs which settings a change has altered, and which of them need a restart. */
record ChangeLog(StrategyRegistry strategies) {

  /** Logs the differences from the earlier settings. The change must be in force already. */
  void log(Settings before, List<RawProperty> oldSources, List<RawProperty> newSources) {
    Settings after = strategies.settings();
    Set<String> sections = new LinkedHashSet<>(after.written().keySet());
    sections.addAll(before.written().keySet());
    for (String section : sections) {
      for (SettingKey key :
          (section.equals(Settings.ROOT) ? SettingKey.OF_ROOT : SettingKey.OF_ENTRY).values()) {
        WrittenValue was = before.writtenUnder(section).get(key);
        WrittenValue now = after.writtenUnder(section).get(key);
        if (!Objects.equals(essence(was), essence(now))) {
          Logs.RETRY.info(
              "%s has changed from %s to %s (%s)"
                  .formatted(
                      Objects.requireNonNullElse(now, was).property(),
                      valueIn(before, section, key),
                      valueIn(after, section, key),
                      now == null ? "no longer set" : now.origin()));
        }
      }
    }
    if (after.isWritable() && !before.isWritable() && !strategies.atStart().isWritable()) {
      Logs.RETRY.warn(
          "retry.endpoint.writable is true now, but the endpoint only gains its write operations at start-up. Restart the application to get them.");
    }
    warnOfDurableKeys(durableKeys(oldSources), durableKeys(newSources));
  }

  private void warnOfDurableKeys(Map<String, String> was, Map<String, String> now) {
    Map<String, String> inForce = durableKeys(strategies.writtenAtStart());
    Set<String> keys = new TreeSet<>(was.keySet());
    keys.addAll(now.keySet());
    for (String key : keys) {
      if (!Objects.equals(now.get(key), was.get(key))
          && !Objects.equals(now.get(key), inForce.get(key))) {
        Logs.RETRY.warn(
            "retry." + key + " has changed, which is ignored: it is only read at start-up.");
      }
    }
  }

  private static Map<String, String> durableKeys(List<RawProperty> sources) {
    return sources.stream()
        .filter(written -> written.isUnder("durable"))
        .collect(toMap(written -> written.from(0), RawProperty::text, (higher, lower) -> higher));
  }

  /**
   * Returns what is compared. A line that has only moved in its file is no change, but an override
   * with a new expiry is one.
   */
  private static @Nullable Object essence(@Nullable WrittenValue setting) {
    return setting == null || setting.isOverride() ? setting : setting.text();
  }

  private Object valueIn(Settings settings, String section, SettingKey key) {
    return Settings.shown(
        section.equals(Settings.ROOT)
            ? key.valueIn(settings.root())
            : strategies.waits(section, settings).valueOf(key));
  }
}
