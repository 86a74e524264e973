package dev.retry.spring.config.read;

import dev.retry.spring.config.Logs;
import dev.retry.spring.config.SettingKey;
import dev.retry.spring.config.Spelling;
import dev.retry.spring.config.WrittenValue;
import dev.retry.spring.config.read.RawProperty.Form;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.ConfigurationPropertyState;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;
import org.springframework.util.StringUtils;

/**
 * Lists what the property sources say under {@code retry}. Spring's binder cannot do this job: it
 * would drop unknown keys, and take two spellings of a name for two entries.
 */
public final class PropertyScanner {

  private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("retry");
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([\\w.-]++)");
  private static final String JSON = "spring.application.json";

  private final Environment environment;
  private final List<RawProperty> all = new ArrayList<>();

  /** The sources that cannot list their keys, by precedence. */
  private final Map<Integer, ConfigurationPropertySource> unlisted = new HashMap<>();

  private PropertyScanner(Environment environment) {
    this.environment = environment;
  }

  /**
   * Returns the properties under {@code retry}, those of the highest source first. A source that
   * cannot list its keys is asked for each key of each strategy that is known.
   *
   * @param beans the names of the {@code Strategy} beans
   */
  public static List<RawProperty> read(Environment environment, Collection<String> beans) {
    var scanner = new PropertyScanner(environment);
    scanner.list();
    if (!scanner.unlisted.isEmpty()) {
      scanner.probeEntries(beans);
    }
    return scanner.highestFirst();
  }

  /** Returns the properties under {@code retry.<section>}, those of the highest source first. */
  static List<RawProperty> readSection(
      Environment environment, String section, Map<String, SettingKey> keys) {
    var scanner = new PropertyScanner(environment);
    scanner.list();
    scanner.unlisted.forEach(
        (precedence, source) -> scanner.probe(source, ROOT.append(section), keys, precedence));
    return scanner.highestFirst().stream().filter(property -> property.isUnder(section)).toList();
  }

  private List<RawProperty> highestFirst() {
    all.sort(Comparator.comparingInt(RawProperty::precedence));
    return List.copyOf(all);
  }

  private void list() {
    int precedence = WrittenValue.OVERRIDE;
    for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
      precedence++;
      if (source instanceof IterableConfigurationPropertySource names) {
        for (ConfigurationPropertyName name : names) {
          if (ROOT.isAncestorOf(name)) {
            add(source, name, precedence);
          } else if (ROOT.equals(name)) {
            add(source, name, precedence);
            addStrays(names, precedence);
          }
        }
      } else if (source.containsDescendantOf(ROOT) != ConfigurationPropertyState.ABSENT) {
        unlisted.put(precedence, source);
      }
    }
  }

  /**
   * Adds the keys that are indented with no-break spaces. YAML reads such a key as a sibling of
   * {@code retry}.
   */
  private void addStrays(IterableConfigurationPropertySource source, int precedence) {
    for (ConfigurationPropertyName name : source) {
      ConfigurationProperty property = source.getConfigurationProperty(name);
      if (property != null
          && property.getOrigin() instanceof PropertySourceOrigin found
          && Misspellings.isIndented(found.getPropertyName())) {
        add(source, name, precedence);
      }
    }
  }

  private void probeEntries(Collection<String> beans) {
    Set<String> names = new TreeSet<>(beans);
    for (RawProperty written : all) {
      if (written.isUnder("strategies") && written.parts().size() > 1) {
        names.add(written.join(1, Math.max(2, written.keyStart(2))));
      }
    }
    List<ConfigurationPropertyName> entries = new ArrayList<>(List.of(ROOT.append("defaults")));
    for (String name : names) {
      entries.add(ConfigurationPropertyName.adapt("retry.strategies[" + name + "]", '.'));
      if (name.matches("\\p{Alnum}[\\w.-]*")) {
        for (String form :
            List.of(name, DataObjectPropertyName.toDashedForm(name.replace('.', '-')))) {
          entries.add(ConfigurationPropertyName.adapt("retry.strategies." + form, '.'));
        }
      }
    }
    unlisted.forEach(
        (precedence, source) -> {
          probe(source, ROOT, SettingKey.OF_ROOT, precedence);
          entries.forEach(entry -> probe(source, entry, SettingKey.OF_ENTRY, precedence));
        });
  }

  private void probe(
      ConfigurationPropertySource source,
      ConfigurationPropertyName prefix,
      Map<String, SettingKey> keys,
      int precedence) {
    for (SettingKey key : keys.values()) {
      ConfigurationPropertyName name = prefix.append(key.name());
      boolean mayHaveItems = !add(source, name, precedence) && key.isList();
      for (int index = 0; mayHaveItems; index++) {
        mayHaveItems = add(source, name.append("[" + index + "]"), precedence);
      }
    }
  }

  private boolean add(
      ConfigurationPropertySource source, ConfigurationPropertyName name, int precedence) {
    ConfigurationProperty property = source.getConfigurationProperty(name);
    if (property == null) {
      return false;
    }
    boolean json =
        source.getUnderlyingSource() instanceof PropertySource<?> from
            && from.getName().equals(JSON);
    String text = textOf(property.getValue());
    if (json && text.equals("null")) {
      return false; // Without Jackson, Spring reads JSON's null as a word.
    }
    int last = name.getNumberOfElements() - 1;
    List<String> parts = new ArrayList<>();
    for (int i = 1; i <= last; i++) {
      parts.add(name.getElement(i, ConfigurationPropertyName.Form.ORIGINAL));
    }
    boolean listed = name.isNumericIndex(last) && parts.get(last - 1).length() < 9;
    Form form = text.isEmpty() && wasList(property, json) ? Form.EMPTY_LIST : Form.LITERAL;
    Set<String> reads = new HashSet<>();
    if (text.contains("${")) {
      collectReads(text, reads);
      try {
        text = environment.resolveRequiredPlaceholders(text).strip();
        form = Form.PLACEHOLDER;
      } catch (IllegalArgumentException unresolved) {
        form = Form.UNRESOLVED;
      }
    }
    int index = listed ? Integer.parseInt(parts.remove(last - 1)) : -1;
    String raw =
        property.getOrigin() instanceof PropertySourceOrigin found
            ? found.getPropertyName()
            : name.toString();
    return all.add(
        new RawProperty(
            parts,
            index,
            text,
            form,
            String.valueOf(property.getOrigin()),
            precedence,
            raw,
            reads));
  }

  /** Adds the names that the placeholders of a text read, directly or through other properties. */
  private void collectReads(String text, Set<String> reads) {
    Matcher placeholder = PLACEHOLDER.matcher(text);
    while (placeholder.find()) {
      if (reads.add(Spelling.canonical(placeholder.group(1)))) {
        var name = ConfigurationPropertyName.adapt(placeholder.group(1), '.');
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
          ConfigurationProperty property = source.getConfigurationProperty(name);
          if (property != null) {
            collectReads(textOf(property.getValue()), reads);
          }
        }
      }
    }
  }

  private static String textOf(Object value) {
    if (value instanceof Collection<?> list) {
      return StringUtils.collectionToCommaDelimitedString(list);
    }
    return value instanceof Map<?, ?> map && map.isEmpty()
        ? ""
        : value.toString().replace('\u00a0', ' ').replace('\u202f', ' ').strip();
  }

  /**
   * Whether an empty value was written as {@code []}. Spring turns that into an empty text, so this
   * looks at the original.
   */
  private static boolean wasList(ConfigurationProperty property, boolean json) {
    if (property.getValue() instanceof Collection) {
      return true;
    }
    PropertySourceOrigin origin =
        property.getOrigin() instanceof PropertySourceOrigin found ? found : null;
    if (origin != null && json) {
      String key = property.getName().getLastElement(ConfigurationPropertyName.Form.ORIGINAL);
      String whole =
          String.valueOf(origin.getPropertySource().getProperty(origin.getPropertyName()));
      return Pattern.compile(Pattern.quote(key) + "\"\\s*:\\s*\\[\\s*]").matcher(whole).find();
    }
    if (origin != null
        && origin.getOrigin() instanceof TextResourceOrigin at
        && at.getResource() != null
        && at.getLocation() != null) {
      try {
        Stream<String> lines = at.getResource().getContentAsString(StandardCharsets.UTF_8).lines();
        String line = lines.skip(at.getLocation().getLine()).findFirst().orElse("");
        return line.startsWith("[", at.getLocation().getColumn());
      } catch (IOException gone) {
        Logs.RETRY.debug("Cannot read " + at + " again", gone);
      }
    }
    return String.valueOf(property.getOrigin()).matches(".*\\.ya?ml\\b.*");
  }
}
