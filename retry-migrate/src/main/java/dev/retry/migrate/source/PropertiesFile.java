package dev.retry.migrate.source;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A properties file, which Spring Boot splits into documents at each line {@code #---}. */
final class PropertiesFile extends SettingsFile {

  private static final Pattern SEPARATOR = Pattern.compile("(?m)^[#!]---[ \\t]*$");

  private final List<Document> documents = new ArrayList<>();

  PropertiesFile(String path, String text) {
    super(path, text);
    try {
      for (String part : SEPARATOR.split(text, -1)) {
        var properties = new Properties();
        properties.load(new StringReader(part));
        Map<String, String> values = new TreeMap<>();
        properties.forEach((key, value) -> values.put(key.toString(), value.toString().strip()));
        documents.add(new Document(values));
      }
    } catch (IOException | IllegalArgumentException unreadable) {
      documents.clear();
    }
  }

  @Override
  public List<Document> documents() {
    return documents;
  }

  @Override
  public boolean canBeExtended() {
    return !documents.isEmpty();
  }

  @Override
  public void add(Map<String, String> settings) {
    var lines = new StringBuilder();
    settings.forEach(
        (key, value) ->
            lines.append(key).append('=').append(value.replace("\\", "\\\\")).append('\n'));
    if (documents.get(0).isConditional()) {
      insert(0, lines + "#---\n");
      return;
    }
    Matcher separator = SEPARATOR.matcher(text());
    int end = separator.find() ? separator.start() : text().length();
    insertLines(end, (end == 0 ? "" : "\n") + lines);
  }
}
