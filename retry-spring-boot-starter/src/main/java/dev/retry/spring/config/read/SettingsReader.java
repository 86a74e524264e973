package dev.retry.spring.config.read;

import dev.retry.spring.config.Entry;
import dev.retry.spring.config.EntryProperties;
import dev.retry.spring.config.Problems;
import dev.retry.spring.config.RetryProperties;
import dev.retry.spring.config.SettingKey;
import dev.retry.spring.config.Settings;
import dev.retry.spring.config.Spelling;
import dev.retry.spring.config.WrittenValue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;

/** Sorts the written properties into entries and keys, and binds those that take precedence. */
public final class SettingsReader {

  private final Map<String, String> beans;
  private final @Nullable ClassLoader classes;
  private final @Nullable Settings atStart;
  private final Problems problems = new Problems();
  private final List<String> warnings = new ArrayList<>();

  /** The canonical names of the properties from which some setting takes its value. */
  private final Set<String> readByPlaceholders = new HashSet<>();

  private final PropertySection root = new PropertySection(Settings.ROOT, "retry.");
  private final PropertySection defaults = new PropertySection(Settings.DEFAULT, "retry.defaults.");
  private final Map<String, PropertySection> named = new TreeMap<>();
  private final Map<String, Map<SettingKey, WrittenValue>> winners = new LinkedHashMap<>();

  /**
   * Creates a reader, which can be used once.
   *
   * @param beans the names of the {@code Strategy} beans, by their canonical form
   * @param atStart the settings of start-up, whose fixed keys stay in force, or null during
   *     start-up
   */
  public SettingsReader(
      Map<String, String> beans, @Nullable ClassLoader classes, @Nullable Settings atStart) {
    this.beans = beans;
    this.classes = classes;
    this.atStart = atStart;
  }

  /** Reads {@code retry.endpoint.writable}, for a condition that cannot wait for the beans. */
  public static boolean isWritable(Environment environment, @Nullable ClassLoader classes) {
    return new SettingsReader(Map.of(), classes, null)
        .read(PropertyScanner.read(environment, Set.of()))
        .isWritable();
  }

  /** Reads the settings and checks them. The properties of the highest source must come first. */
  public Settings read(List<RawProperty> all) {
    if (atStart != null) {
      // The methods that a pointcut matched stay advised, so its entry cannot be removed.
      atStart.entries().values().stream()
          .filter(entry -> entry.own("pointcut") != null)
          .forEach(entry -> declare(entry.name()));
    }
    all.forEach(property -> readByPlaceholders.addAll(property.reads()));
    all.forEach(this::declareEntry);
    all.forEach(this::declareVariablesEntry);
    all.forEach(this::sort);
    var rootValues =
        RecordBinder.reportingTo(root.problems, classes)
            .fill(RetryProperties.class, SettingKey.OF_ROOT.values(), winnersOf(root), null);
    problems.addAll(root.problems);
    Entry inherited = bind(defaults, null);
    if (named.containsKey(Settings.DEFAULT) || named.containsKey("defaults")) {
      problems.add(
          "An entry under retry.strategies is named default or defaults.",
          "Move its keys to retry.defaults, or give it another name.");
    }
    Map<String, Entry> entries = new TreeMap<>();
    named.forEach((key, section) -> entries.put(key, bind(section, inherited)));
    var settings = new Settings(rootValues, inherited, entries, winners, beans, problems, warnings);
    new EntryRules(settings).check();
    return settings;
  }

  private Entry bind(PropertySection section, @Nullable Entry inherited) {
    Map<SettingKey, WrittenValue> own = winnersOf(section);
    EntryProperties values =
        RecordBinder.reportingTo(section.problems, classes)
            .fill(
                EntryProperties.class,
                SettingKey.OF_ENTRY.values(),
                own,
                inherited == null ? null : inherited.values());
    problems.addAll(section.problems);
    return new Entry(section.name, own, values, inherited, !section.problems.isEmpty());
  }

  private PropertySection declare(String name) {
    var section = new PropertySection(name, "retry.strategies." + name + ".");
    named.put(Spelling.canonical(name), section);
    return section;
  }

  /**
   * Declares the entry that a property belongs to. The lowest source is seen last, so a file's
   * spelling of the name beats that of an environment variable.
   */
  private void declareEntry(RawProperty written) {
    if (written.isUnder("strategies") && written.parts().size() > 1 && !written.lostCharacters()) {
      boolean empty = written.parts().size() == 2 && written.text().isEmpty();
      String name = written.join(1, Math.max(2, written.keyStart(2)));
      if (empty || written.keyStart(2) == 2 || beans.containsKey(Spelling.canonical(name))) {
        declare(name);
      }
    }
  }

  /**
   * Declares an entry whose name has underscores in an environment variable. If the first word is a
   * known name already, the rest is taken for a wrong key instead.
   */
  private void declareVariablesEntry(RawProperty written) {
    if (written.isVariable() && written.isUnder("strategies") && written.keyStart(2) > 2) {
      String start = Spelling.canonical(written.join(1, 2));
      String name = written.join(1, written.keyStart(2)).replace('.', '-');
      if (!named.containsKey(start)
          && !beans.containsKey(start)
          && !named.containsKey(Spelling.canonical(name))) {
        declare(name);
      }
    }
  }

  private void sort(RawProperty written) {
    if (Misspellings.isMisread(written, problems)) {
      return;
    }
    SettingKey rootKey = SettingKey.OF_ROOT.get(Spelling.canonical(written.from(0)));
    if (rootKey != null) {
      root.offer(rootKey, written);
    } else if (written.isUnder("defaults")) {
      sortInto(defaults, written, 1);
    } else if (!written.isUnder("strategies")) {
      if (!readByPlaceholders.contains(Spelling.canonical("retry" + written.from(0)))) {
        Misspellings.nearMiss(written).ifPresent(warnings::add);
      }
    } else if (written.lostCharacters()) {
      problems.add(
          written.raw()
              + " ("
              + written.origin()
              + ") has characters that Spring drops from a key.",
          "Put the name in brackets: \"[name]\" in YAML, retry.strategies[name] elsewhere.");
    } else if (written.parts().size() > 2) {
      sortNamed(written);
    } else if (!written.text().isEmpty()) {
      problems.add(
          written.place() + " has a value, but is not a key of a strategy.",
          "Write retry.strategies.<name>.<key>, or retry.defaults.<key> for all of them.");
    }
  }

  private void sortNamed(RawProperty written) {
    int keyStart = Math.max(2, written.keyStart(2));
    if (!named.containsKey(Spelling.canonical(written.join(1, keyStart)))) {
      keyStart = 2; // No entry has the longer name, so the extra parts are a wrong key.
    }
    String name = written.join(1, keyStart);
    PropertySection section = named.get(Spelling.canonical(name));
    sortInto(section == null ? declare(name) : section, written, keyStart);
  }

  private void sortInto(PropertySection section, RawProperty written, int keyStart) {
    String typed = written.from(keyStart);
    SettingKey key = SettingKey.find(typed);
    if (key != null) {
      section.offer(key, written);
    } else if (!typed.isEmpty() || !written.text().isEmpty()) {
      section.problems.add(
          written.place() + " is not a known key.", Misspellings.cure(typed, written));
    }
  }

  private Map<SettingKey, WrittenValue> winnersOf(PropertySection section) {
    Map<SettingKey, WrittenValue> settings =
        section.winners(winners.getOrDefault(Settings.DEFAULT, Map.of()));

    String id = section == root ? Settings.ROOT : Spelling.canonical(section.name);
    if (atStart != null) {
      for (SettingKey key : (section == root ? SettingKey.OF_ROOT : SettingKey.OF_ENTRY).values()) {
        if (key.isFixed()) {
          keep(atStart.writtenUnder(id).get(key), section, key, settings);
        }
      }
    }
    winners.putIfAbsent(id, settings);
    return settings;
  }

  private void keep(
      @Nullable WrittenValue first,
      PropertySection section,
      SettingKey key,
      Map<SettingKey, WrittenValue> settings) {
    WrittenValue next = first == null ? settings.remove(key) : settings.put(key, first);
    if (!Objects.equals(first == null ? null : first.text(), next == null ? null : next.text())) {
      warnings.add(
          (next == null ? section.prefix + key.name() : next.place())
              + " has changed, which is ignored: it is only read at start-up.");
    }
  }
}
