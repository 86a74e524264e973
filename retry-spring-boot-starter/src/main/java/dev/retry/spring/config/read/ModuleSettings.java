package dev.retry.spring.config.read;

import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Problems;
import dev.retry.spring.config.SettingKey;
import dev.retry.spring.config.Settings;
import dev.retry.spring.config.Spelling;
import dev.retry.spring.config.WrittenValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.core.env.Environment;

/**
 * Reads the keys of another module, such as those under {@code retry.durable}, by the rules that
 * hold for all keys under {@code retry}.
 */
public final class ModuleSettings {

  private ModuleSettings() {}

  /**
   * Binds the keys under {@code retry.<section>} to a record. A key that is unknown or has a bad
   * value adds a problem, and the record then has that key's default.
   */
  public static <T extends Record> T read(
      Environment environment, String section, Class<T> type, Problems problems) {
    Map<String, SettingKey> keys = SettingKey.of(type);
    var written = new PropertySection(section, "retry." + section + ".");
    for (RawProperty property : PropertyScanner.readSection(environment, section, keys)) {
      SettingKey key = keys.get(Spelling.canonical(property.from(1)));
      if (key != null) {
        written.offer(key, property);
      } else if (property.parts().size() > 1 && !Misspellings.isIndented(property.raw())) {
        reportUnknown(property, SettingKey.names(keys), problems);
      }
    }
    Map<SettingKey, WrittenValue> winners = written.winners(Map.of());
    problems.addAll(written.problems);
    var binder =
        new RecordBinder(
            type.getClassLoader(),
            (key, value, reason) ->
                problems.add(
                    "%s is \"%s\" (%s), which cannot be used."
                        .formatted(value.property(), value.text(), value.origin()),
                    key.cure()));
    return binder.fill(type, keys.values(), winners, null);
  }

  private static void reportUnknown(RawProperty property, List<String> keys, Problems problems) {
    String what = "retry." + property.from(0) + " is not a key (" + property.origin() + ").";
    String cure =
        Spelling.didYouMean(property.from(1), keys)
            + "The keys are "
            + String.join(", ", keys)
            + ".";
    // Variables and system properties are shared with other programs, so they never stop start-up.
    if (property.isVariable() || System.getProperty(property.raw()) != null) {
      Logs.RETRY.warn(what + " " + cure);
    } else {
      problems.add(what, cure);
    }
  }

  /** Returns the values of such a record by key, in the form in which an endpoint shows them. */
  public static Map<String, Object> shown(Record properties) {
    Map<String, Object> shown = new LinkedHashMap<>();
    for (SettingKey key : SettingKey.of(properties.getClass()).values()) {
      shown.put(key.name(), Settings.shown(key.valueIn(properties)));
    }
    return shown;
  }
}
