package dev.retry.spring.config.read;

import dev.retry.spring.config.SettingKey;
import dev.retry.spring.config.Settings;
import dev.retry.spring.config.Spelling;
import dev.retry.spring.config.WrittenValue;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * One property under {@code retry}, as it stands in one source. In an environment variable each
 * underscore starts a new part, so parts are joined before they are compared.
 *
 * @param parts the parts of the name after {@code retry}, without a list index
 * @param index the position in a list, or -1
 * @param text the value, with its placeholders resolved if they can be
 * @param precedence the number of the source. The lowest number wins
 * @param raw the name as the source spells it
 * @param reads the canonical names of the properties that the placeholders lead to
 */
public record RawProperty(
    List<String> parts,
    int index,
    String text,
    Form form,
    String origin,
    int precedence,
    String raw,
    Set<String> reads) {

  /** How the value was written in the source. */
  enum Form {
    LITERAL,
    EMPTY_LIST,
    PLACEHOLDER,
    UNRESOLVED
  }

  private static final Pattern KEPT = Pattern.compile("(?:[\\w.-]++|\\[[^]]*+]|\\h++(?=\\.|$))*+");

  public static RawProperty override(String name, String key, String value, String origin) {
    List<String> parts =
        name.equals(Settings.DEFAULT) ? List.of("defaults", key) : List.of("strategies", name, key);
    return new RawProperty(
        parts,
        -1,
        value.strip(),
        Form.LITERAL,
        origin,
        WrittenValue.OVERRIDE,
        "retry.override",
        Set.of());
  }

  boolean isVariable() {
    return !raw.contains(".");
  }

  /**
   * Whether Spring has dropped characters from the name. Outside brackets it keeps only ASCII
   * letters, digits, - and _.
   */
  boolean lostCharacters() {
    return !KEPT.matcher(raw).matches();
  }

  public boolean isUnder(String section) {
    return !parts.isEmpty() && Spelling.canonical(parts.get(0)).equals(section);
  }

  String join(int from, int to) {
    return String.join(".", parts.subList(from, to));
  }

  public String from(int part) {
    return join(part, parts.size());
  }

  /**
   * Returns the first part, from {@code first} on, at which the rest of the name is a key of an
   * entry. Returns -1 if there is none.
   */
  int keyStart(int first) {
    for (int start = first; start < parts.size(); start++) {
      if (SettingKey.find(from(start)) != null) {
        return start;
      }
    }
    return -1;
  }

  public String place() {
    return "retry." + from(0) + " (" + origin + ")";
  }
}
