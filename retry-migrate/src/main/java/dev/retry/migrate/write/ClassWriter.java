package dev.retry.migrate.write;

import dev.retry.migrate.plan.Conversion;
import dev.retry.migrate.plan.Family;
import dev.retry.migrate.plan.Plan;
import dev.retry.migrate.plan.RetryCountReads;
import dev.retry.migrate.plan.RetrySite;
import dev.retry.migrate.plan.SpringRetry;
import dev.retry.migrate.project.Project;
import dev.retry.migrate.source.AnnotationLookup;
import dev.retry.migrate.source.CodeFile;
import dev.retry.migrate.source.DeclaredMethod;
import dev.retry.migrate.source.DeclaredType;
import dev.retry.migrate.source.JavaFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openrewrite.java.tree.J;

/** Rewrites the annotations of converted classes, and says above each other class why it stays. */
public final class ClassWriter {

  private static final int LINE_LENGTH = 100;
  private static final String LEFT = "// This stays on spring-retry, because ";
  private static final Pattern LEFT_COMMENT =
      Pattern.compile("[ \\t]*" + LEFT + ".*\\R(?:[ \\t]*//   .*\\R)*");

  private final Project project;
  private final Plan plan;

  public ClassWriter(Project project, Plan plan) {
    this.project = project;
    this.plan = plan;
  }

  public void write() {
    plan.conversions().forEach(this::convert);
    plan.left().forEach(ClassWriter::explain);
    if (!plan.conversions().isEmpty()) {
      // A forgotten import would keep the dependency alive.
      project
          .javaFiles()
          .filter(file -> file.matches(SpringRetry.ANY_CLASS))
          .forEach(JavaFile::removeUnusedSpringRetryImports);
    }
  }

  private static void explain(Family family, String reason) {
    for (JavaFile file : family.files()) {
      if (!file.text().contains(LEFT)) {
        DeclaredType first =
            family.annotated().stream()
                .filter(type -> type.file().equals(file))
                .findFirst()
                .orElseThrow();
        // The compiler reads a backslash and a "u" as an escape even in a comment.
        String sentence = LEFT + reason.replaceAll("[\\s\\\\]+", " ") + ".";
        file.insertAbove(
            first.tree(),
            sentence.replaceAll("(.{1,88})(?: |$)", "$1\n").strip().replace("\n", "\n//   "));
      }
    }
  }

  private void convert(Conversion conversion) {
    Family family = conversion.family();
    var fallbacks = new FallbackWriter(project, conversion);
    for (RetrySite site : conversion.sites()) {
      annotate(
          site,
          conversion.needsFallback(site) ? Optional.of(fallbacks.write(site)) : Optional.empty());
    }
    conversion.methodsInAttempts().forEach(ClassWriter::replaceRetryCounts);
    conversion.unreachable().forEach(ClassWriter::removeUnreachable);
    for (DeclaredMethod recover : family.methodsWith(SpringRetry.RECOVER)) {
      recover.file().remove(recover.annotation(SpringRetry.RECOVER).orElseThrow());
    }
    for (DeclaredType type : family.annotated()) {
      if (conversion.sites().stream()
          .noneMatch(site -> site.owner().equals(type) && site.method() == null)) {
        type.annotation(SpringRetry.RETRYABLE).ifPresent(type.file()::remove);
      }
    }
    for (JavaFile file : family.files()) {
      LEFT_COMMENT
          .matcher(file.text())
          .results()
          .forEach(old -> file.replace(old.start(), old.end(), ""));
      removeUnusedConstants(file);
    }
  }

  private void annotate(RetrySite site, Optional<String> fallback) {
    JavaFile file = site.owner().file();
    List<String> attributes = new ArrayList<>();
    List<String> retried = classes(site, "value", "retryFor", "include");
    List<String> notRetried = classes(site, "noRetryFor", "exclude");
    // Where there are both lists, the generated RetryCustomizer applies the second.
    if (!retried.isEmpty()) {
      attributes.add("retryOn = " + AnnotationLookup.array(retried));
    } else if (!notRetried.isEmpty()) {
      attributes.add("doNotRetryOn = " + AnnotationLookup.array(notRetried));
    }
    fallback.ifPresent(
        name ->
            attributes.addAll(
                List.of(
                    "fallback = \"" + name + "\"",
                    "fallbackOn = " + file.nameOf("java.lang.Exception") + ".class")));
    attributes.add(0, (attributes.isEmpty() ? "\"" : "strategy = \"") + plan.nameOf(site) + "\"");

    DeclaredMethod method = site.method();
    J place = method != null && site.isMovedToMethod() ? method.tree() : site.annotation();
    String indent = file.indentAt(file.start(place));
    String annotation = "@" + annotationName(site) + "(" + String.join(", ", attributes) + ")";
    if (indent.length() + annotation.length() > LINE_LENGTH) {
      String lineBreak = "\n" + file.indentUnit().repeat(2);
      annotation =
          "@"
              + annotationName(site)
              + "("
              + lineBreak
              + String.join("," + lineBreak, attributes)
              + ")";
    }
    if (site.isMovedToMethod()) {
      file.insertAbove(place, annotation);
    } else {
      file.replace(place, annotation.replace("\n", "\n" + indent));
    }
  }

  /**
   * A file that wrote spring-retry's annotation in full may use the short name for another type.
   */
  private static String annotationName(RetrySite site) {
    String ours = "dev.retry.spring.Retryable";
    JavaFile file = site.owner().file();
    if (!(site.annotation().getAnnotationType() instanceof J.Identifier)) {
      return ours;
    }
    file.addImport(ours);
    return "Retryable";
  }

  private static List<String> classes(RetrySite site, String... aliases) {
    return Stream.of(aliases)
        .flatMap(alias -> AnnotationLookup.argument(site.annotation(), alias).stream())
        .map(
            argument ->
                AnnotationLookup.items(argument).stream().map(site.owner().file()::textOf).toList())
        .filter(items -> !items.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private static void replaceRetryCounts(DeclaredMethod method) {
    JavaFile file = method.file();
    RetryCountReads counts = RetryCountReads.in(method);
    counts.variables().forEach(variable -> file.remove(variable.start(), variable.end()));
    for (RetryCountReads.Use use : counts.uses()) {
      String attempt = file.nameOf("dev.retry.spring.Retries") + ".currentAttempt()";
      file.replace(use.start(), use.end(), use.replacement().replace("%s", attempt));
    }
  }

  private static void removeUnreachable(DeclaredMethod method, String modifier) {
    JavaFile file = method.file();
    file.remove(method.annotation(SpringRetry.RETRYABLE).orElseThrow());
    int start = file.start(method.tree());
    String comment =
        "// This method is not retried: no proxy can reach a " + modifier + " method.\n";
    if (file.startsLine(start)) {
      file.insert(file.lineStart(start), file.indentAt(start) + comment);
    }
  }

  /**
   * A private constant whose value has moved to the settings would only mislead its next reader.
   */
  private void removeUnusedConstants(JavaFile file) {
    var edited = new CodeFile(file.path(), file.editedText());
    for (J.VariableDeclarations field :
        file.types().stream()
            .flatMap(type -> type.members(J.VariableDeclarations.class))
            .toList()) {
      String name = field.getVariables().get(0).getSimpleName();
      if (field.hasModifier(J.Modifier.Type.Private)
          && field.hasModifier(J.Modifier.Type.Static)
          && field.getVariables().size() == 1
          && field.getLeadingAnnotations().isEmpty()
          && file.countMentions(name) > 1
          && edited.countMentions(name) == 1
          && project.code().noneMatch(other -> other.code().contains('"' + name + '"'))) {
        removeField(file, field);
      }
    }
  }

  private static void removeField(JavaFile file, J.VariableDeclarations field) {
    int start = file.start(field);
    int end = file.code().indexOf(';', file.end(field)) + 1;
    if (!file.startsLine(start) || !file.code().substring(end, file.nextLine(end)).isBlank()) {
      file.remove(start, end);
      return;
    }
    int first = file.lineStart(start);
    // The comment lines directly above the field go with it.
    while (first > 0) {
      int above = file.lineStart(first - 1);
      if (!file.code().substring(above, first).isBlank()
          || file.text().substring(above, first).isBlank()) {
        break;
      }
      first = above;
    }
    boolean splitsComment = file.text().substring(first, start).strip().startsWith("*");
    int last = file.nextLine(end);
    boolean standsAlone =
        first > 0
            && file.text().substring(file.lineStart(first - 1), first).isBlank()
            && file.text().substring(last, file.nextLine(last)).isBlank();
    file.replace(
        splitsComment ? file.lineStart(start) : first,
        standsAlone ? file.nextLine(last) : last,
        "");
  }
}
