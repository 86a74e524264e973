package dev.retry.spring.config.read;

import dev.retry.spring.config.Entry;
import dev.retry.spring.config.Problems;
import dev.retry.spring.config.RetryProperties;
import dev.retry.spring.config.SettingKey;
import dev.retry.spring.config.Settings;
import dev.retry.spring.config.Spelling;
import dev.retry.spring.config.WrittenValue;
import dev.retry.spring.config.read.RawProperty.Form;
import dev.retry.spring.config.validate.EntryRules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Sorts the written properties into entries and keys, and binds those that take precedence. */
public final class SettingsReader {

  /** What is written under one prefix. */
  private static final class Section {
    final String name;
    final String prefix;
    final Map<SettingKey, List<RawProperty>> offers = new LinkedHashMap<>();
    final Problems problems = new Problems();

    Section(String name, String prefix) {
      this.name = name;
      this.prefix = prefix;
    }
  }

  private final Map<String, String> beans;
  private final @Nullable ClassLoader classes;
  private final @Nullable Settings atStart;
  private final Problems problems = new Problems();
  private final List<String> warnings = new ArrayList<>();
  private final Section root = new Section(Settings.ROOT, "retry.");
  private final Section defaults = new Section(Settings.DEFAULT, "retry.defaults.");
  private final Map<String, Section> named = new TreeMap<>();
  private final Map<String, Map<SettingKey, WrittenValue>> winners = new LinkedHashMap<>();

  /**
   * For one reading.
   *
   * @param beans the names of the {@code Strategy} beans, by their canonical form
   * @param atStart the settings whose fixed keys stay; null at start-up
   */
  public SettingsReader(
      Map<String, String> beans, @Nullable ClassLoader classes, @Nullable Settings atStart) {
    this.beans = beans;
    this.classes = classes;
    this.atStart = atStart;
  }

  /** Reads and checks. The highest source must come first. */
  public Settings read(List<RawProperty> all) {
    if (atStart != null) {
      // Its methods have been advised, so an entry with a pointcut cannot go.
      atStart.entries().values().stream()
          .filter(entry -> entry.own("pointcut") != null)
          .forEach(entry -> declare(entry.name()));
    }
    all.forEach(this::declareEntry);
    all.forEach(this::declareVariablesEntry);
    all.forEach(this::sort);
    var rootValues =
        new RecordBinder(classes, root.problems)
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

  private Entry bind(Section section, @Nullable Entry inherited) {
    var entry = new Entry(section.name, winnersOf(section), inherited, classes, section.problems);
    problems.addAll(section.problems);
    return entry;
  }

  private Section declare(String name) {
    var section = new Section(name, "retry.strategies." + name + ".");
    named.put(Spelling.canonical(name), section);
    return section;
  }

  /** The last spelling stays: that of a file rather than of the variable that overrides it. */
  private void declareEntry(RawProperty written) {
    if (written.isUnder("strategies") && written.parts().size() > 1 && !written.lostCharacters()) {
      boolean empty = written.parts().size() == 2 && written.text().isEmpty();
      String name = written.join(1, Math.max(2, written.keyStart(2)));
      if (empty || written.keyStart(2) == 2 || beans.containsKey(Spelling.canonical(name))) {
        declare(name);
      }
    }
  }

  /** In a variable an underscore may be part of the name, unless what precedes it is a name. */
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
      offer(root, rootKey, written);
    } else if (written.isUnder("defaults")) {
      sortInto(defaults, written, 1);
    } else if (!written.isUnder("strategies")) {
      Misspellings.nearMiss(written).ifPresent(warnings::add);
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
      keyStart = 2; // The extra parts are a wrong key, then, and no part of a name.
    }
    String name = written.join(1, keyStart);
    Section section = named.get(Spelling.canonical(name));
    sortInto(section == null ? declare(name) : section, written, keyStart);
  }

  private void sortInto(Section section, RawProperty written, int keyStart) {
    String typed = written.from(keyStart);
    SettingKey key = SettingKey.find(typed);
    if (key != null) {
      offer(section, key, written);
    } else if (!typed.isEmpty() || !written.text().isEmpty()) {
      section.problems.add(
          written.place() + " is not a known key.", Misspellings.cure(typed, written));
    }
  }

  private static void offer(Section section, SettingKey key, RawProperty written) {
    section.offers.computeIfAbsent(key, unused -> new ArrayList<>()).add(written);
  }

  private Map<SettingKey, WrittenValue> winnersOf(Section section) {
    Map<SettingKey, WrittenValue> settings = new LinkedHashMap<>();
    section.offers.forEach(
        (key, offers) -> {
          WrittenValue winner = winner(section, key, offers);
          if (winner != null) {
            settings.put(key, winner);
          }
        });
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
      Section section,
      SettingKey key,
      Map<SettingKey, WrittenValue> settings) {
    WrittenValue next = first == null ? settings.remove(key) : settings.put(key, first);
    if (!Objects.equals(first == null ? null : first.text(), next == null ? null : next.text())) {
      warnings.add(
          (next == null ? section.prefix + key.name() : next.place())
              + " has changed, which is ignored: it is only read at start-up.");
    }
  }

  /** The value of the highest source that has one. All items of a list come from one source. */
  private @Nullable WrittenValue winner(Section section, SettingKey key, List<RawProperty> offers) {
    Map<Integer, RawProperty> items = new TreeMap<>();
    RawProperty first = null;
    for (RawProperty offer : offers) {
      if ((first != null && first.precedence() < offer.precedence())
          || isNoValue(key, offer, offers)) {
        continue;
      }
      if (offer.index() >= 0 && !key.isList()) {
        section.problems.add(offer.place() + " is a list.", key.cure());
        continue;
      }
      first = first == null ? offer : first;
      RawProperty twin = items.putIfAbsent(offer.index(), offer);
      if (twin != null && !twin.text().equals(offer.text())) {
        section.problems.add(
            twin.place() + " and " + offer.place() + " are one key with two values.",
            "Remove one.");
      }
    }
    if (first == null) {
      return null;
    }
    String text = items.values().stream().map(RawProperty::text).collect(Collectors.joining(","));
    if (key.isList()) {
      text =
          text.equals("[]") ? "" : String.join(",", StringUtils.tokenizeToStringArray(text, ","));
    }
    var setting =
        new WrittenValue(text, section.prefix + key.name(), first.origin(), first.precedence());
    if (items.values().stream().anyMatch(item -> item.form() == Form.UNRESOLVED)) {
      section.problems.add(setting.cannotBe("a placeholder in it has no value"), key.cure());
      return null;
    }
    return setting;
  }

  /** An empty text erases nothing but a list that the entry inherits from the very same source. */
  private boolean isNoValue(SettingKey key, RawProperty offer, List<RawProperty> offers) {
    if (!offer.text().isEmpty() || (key.isList() && offer.form() == Form.EMPTY_LIST)) {
      return false;
    }
    WrittenValue inherited = winners.getOrDefault(Settings.DEFAULT, Map.of()).get(key);
    return !key.isList()
        || offer.form() != Form.LITERAL
        || offers.size() > 1
        || inherited == null
        || inherited.precedence() != offer.precedence();
  }
}
