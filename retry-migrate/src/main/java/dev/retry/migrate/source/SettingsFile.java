package dev.retry.migrate.source;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A YAML or properties file with Spring settings. */
public abstract class SettingsFile extends TextFile {

  /** One document of the file, with its keys written out in full. */
  public record Document(Map<String, String> values) {

    /** Looks a key up as a placeholder does: only a key in lower case is matched loosely. */
    public Optional<String> get(String key) {
      boolean isLoose = key.matches("[a-z0-9.-]+");
      return values.entrySet().stream()
          .filter(
              entry ->
                  entry.getKey().equals(key)
                      || (isLoose && canonical(entry.getKey()).equals(canonical(key))))
          .map(Map.Entry::getValue)
          .findFirst();
    }

    /** Whether it applies only with some profile or on some platform. */
    public boolean isConditional() {
      return values.keySet().stream()
          .anyMatch(key -> canonical(key).startsWith("spring.config.activate."));
    }
  }

  SettingsFile(String path, String text) {
    super(path, text);
  }

  public static SettingsFile of(String path, String text) {
    return path.endsWith(".properties") ? new PropertiesFile(path, text) : new YamlFile(path, text);
  }

  /** Returns a name or key in the form in which Spring compares it. */
  public static String canonical(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
  }

  /** Is empty if the file has no settings or cannot be read. */
  public abstract List<Document> documents();

  /** Whether {@link #add} can put settings into this file. */
  public abstract boolean canBeExtended();

  /** Adds settings that apply in every profile. It may be called once for each file. */
  public abstract void add(Map<String, String> settings);
}
