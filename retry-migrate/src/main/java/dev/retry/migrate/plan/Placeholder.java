package dev.retry.migrate.plan;

import dev.retry.migrate.project.Project;
import dev.retry.migrate.project.SourceSet;
import dev.retry.migrate.source.SettingsFile.Document;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A text of the form {@code ${key}} or {@code ${key:fallback}}. */
public record Placeholder(String key, @Nullable String fallback) {

  private static final Pattern FORM =
      Pattern.compile("\\$\\{([\\w.\\[\\]-]+)(?::([^{}]*|\\$\\{[^{}]*}))?}");

  public static Optional<Placeholder> parse(String text) {
    Matcher form = FORM.matcher(text);
    return form.matches()
        ? Optional.of(new Placeholder(form.group(1), form.group(2)))
        : Optional.empty();
  }

  /**
   * Returns all settings that may be in force for some code: the documents of the files, and then
   * the pairs that tests set in annotations such as {@code @TestPropertySource}.
   */
  public static List<Document> documentsAround(Project project, SourceSet home) {
    List<SourceSet> around =
        project.sourceSets().stream().filter(set -> project.runTogether(set, home)).toList();
    return Stream.concat(
            around.stream()
                .flatMap(set -> set.settings().stream())
                .flatMap(file -> file.documents().stream()),
            around.stream().flatMap(set -> set.inlineSettings().stream()))
        .toList();
  }

  /**
   * Returns the value from the first document that has the key, followed through further
   * placeholders. A value that needs a key which no document has is returned as it is written.
   */
  public Optional<String> valueIn(List<Document> documents) {
    Optional<String> value = lookUp(documents);
    // The limit ends a chain of placeholders that refer to each other.
    for (int depth = 0; depth < 10; depth++) {
      Optional<String> inner =
          value.flatMap(Placeholder::parse).flatMap(next -> next.lookUp(documents));
      value = inner.isPresent() ? inner : value;
    }
    return value;
  }

  private Optional<String> lookUp(List<Document> documents) {
    return documents.stream()
        .flatMap(document -> document.get(key).stream())
        .findFirst()
        .or(() -> Optional.ofNullable(fallback));
  }
}
