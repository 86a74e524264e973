package dev.retry.migrate.source;

import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A POM, of which only the project's own list of dependencies is edited. */
public final class PomFile extends TextFile {

  private static final Pattern COMMENT = Pattern.compile("(?s)<!--.*?-->");
  private static final Pattern OTHER_SECTION =
      Pattern.compile("(?s)<(dependencyManagement|build|profiles|reporting)\\s*>.*?</\\1\\s*>");
  private static final Pattern DEPENDENCY =
      Pattern.compile("(?s)<dependency\\s*>.*?</dependency\\s*>");
  private static final Pattern EXCLUSIONS =
      Pattern.compile("(?s)<exclusions\\s*>.*?</exclusions\\s*>");
  private static final Pattern PROPERTY_USE = Pattern.compile("\\$\\{([^}]+)}");

  /** The text without comments, and without the sections that have dependencies of other kinds. */
  private final String outline;

  public PomFile(String path, String text) {
    super(path, text);
    this.outline = blank(blank(blank(text, COMMENT), OTHER_SECTION), EXCLUSIONS);
  }

  public boolean declares(String artifactId) {
    return dependency(artifactId).isPresent();
  }

  /** Adds a dependency above that on the neighbour, or else at the end of the list. */
  public void addDependency(List<String> elements, String neighbour) {
    String unit = find("(?m)^([ \\t]+)<\\w").map(found -> found.group(1)).orElse("  ");
    Optional<MatchResult> beside = dependency(neighbour);
    String indent = beside.map(found -> indentAt(found.start())).orElse(unit + unit);
    var lines = new StringBuilder(indent + "<dependency>\n");
    elements.forEach(element -> lines.append(indent).append(unit).append(element).append('\n'));
    lines.append(indent).append("</dependency>\n");
    Optional<MatchResult> place = beside.or(() -> find("</dependencies\\s*>"));
    if (place.isPresent()) {
      insertAbove(place.get(), lines.toString());
      return;
    }
    String list = unit + "<dependencies>\n" + lines + unit + "</dependencies>\n";
    find("<dependencies\\s*/>")
        .ifPresentOrElse(
            empty -> replace(empty.start(), empty.end(), list.strip()),
            () -> insertAbove(find("</project\\s*>").orElseThrow(), list));
  }

  /** Removes a dependency, and the property with its version unless one of the POMs uses that. */
  public void removeDependency(String artifactId, List<PomFile> allPoms) {
    MatchResult dependency = dependency(artifactId).orElseThrow();
    remove(dependency.start(), dependency.end());
    for (MatchResult use : PROPERTY_USE.matcher(dependency.group()).results().toList()) {
      long uses =
          allPoms.stream().mapToLong(pom -> CodeFile.countWord(pom.text(), use.group())).sum();
      // Boot's parent reads spring-retry.version, for the copy that other libraries bring.
      if (uses == 1 && !use.group(1).equals(artifactId + ".version")) {
        String name = Pattern.quote(use.group(1));
        find("<" + name + ">[^<]*</" + name + ">")
            .ifPresent(found -> remove(found.start(), found.end()));
      }
    }
  }

  private void insertAbove(MatchResult tag, String lines) {
    insert(startsLine(tag.start()) ? lineStart(tag.start()) : tag.start(), lines);
  }

  private Optional<MatchResult> dependency(String artifactId) {
    Pattern name = Pattern.compile("<artifactId>\\s*" + Pattern.quote(artifactId) + "\\s*<");
    return DEPENDENCY
        .matcher(outline)
        .results()
        .filter(found -> name.matcher(found.group()).find())
        .findFirst();
  }

  private Optional<MatchResult> find(String regex) {
    return Pattern.compile(regex).matcher(outline).results().findFirst();
  }
}
