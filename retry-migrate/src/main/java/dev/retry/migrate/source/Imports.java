package dev.retry.migrate.source;

import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Brings the imports of a Java file in line with its edited code. */
final class Imports {

  private static final Pattern IMPORT =
      Pattern.compile("\\bimport\\s+(static\\s+)?([\\w.$]+\\*?)\\s*;");
  private static final Pattern PACKAGE = Pattern.compile("\\bpackage\\s+[\\w.]+\\s*;");
  private static final String ANNOTATIONS = "org.springframework.retry.annotation.";
  private static final List<String> ANNOTATION_NAMES =
      List.of("Retryable", "Recover", "Backoff", "EnableRetry", "CircuitBreaker");

  private Imports() {}

  static List<String> namesIn(String code) {
    return IMPORT.matcher(code).results().map(found -> found.group(2)).toList();
  }

  /** Adds the new imports, and removes those that the edits have left without a use. */
  static String update(String original, String edited, Set<String> added) {
    String bodyBefore = TextFile.blank(CodeFile.withoutComments(original), IMPORT);
    String code = CodeFile.withoutComments(edited);
    String body = TextFile.blank(code, IMPORT);
    var file = new TextFile("", edited);
    List<MatchResult> imports = IMPORT.matcher(code).results().toList();
    for (String name : added) {
      if (!namesIn(code).contains(name)) {
        add(file, code, imports, name);
      }
    }
    for (MatchResult found : imports) {
      if (isObsolete(found.group(2), bodyBefore, body, added)) {
        file.remove(found.start(), found.end());
      }
    }
    return withoutNewBlankLines(original, file.editedText());
  }

  private static boolean isObsolete(
      String imported, String bodyBefore, String body, Set<String> added) {
    if (imported.equals(ANNOTATIONS + "*")) {
      return ANNOTATION_NAMES.stream()
          .allMatch(name -> isObsolete(ANNOTATIONS + name, bodyBefore, body, added));
    }
    String simpleName = imported.substring(imported.lastIndexOf('.') + 1);
    if (simpleName.equals("*") || added.contains(imported)) {
      return false;
    }
    boolean isReplaced = added.stream().anyMatch(name -> name.endsWith("." + simpleName));
    boolean concernsUs =
        imported.startsWith("org.springframework.retry.")
            || CodeFile.countWord(bodyBefore, simpleName) > 0;
    return isReplaced || (concernsUs && CodeFile.countWord(body, simpleName) == 0);
  }

  private static void add(TextFile file, String code, List<MatchResult> imports, String name) {
    String line = "import " + name + ";\n";
    List<MatchResult> plain = imports.stream().filter(found -> found.group(1) == null).toList();
    for (MatchResult found : plain) {
      if (found.group(2).compareTo(name) > 0) {
        file.insert(
            file.startsLine(found.start()) ? file.lineStart(found.start()) : found.start(), line);
        return;
      }
    }
    List<MatchResult> before = plain.isEmpty() ? imports : plain;
    Matcher declaration = PACKAGE.matcher(code);
    if (!before.isEmpty()) {
      file.insert(before.get(before.size() - 1).end(), "\n" + line.strip());
    } else if (declaration.find()) {
      file.insert(declaration.end(), "\n\n" + line.strip());
    } else {
      file.insert(0, line);
    }
  }

  /** Removing a whole group of imports would leave two blank lines in a row. */
  private static String withoutNewBlankLines(String original, String edited) {
    Pattern twoBlankLines = Pattern.compile("(?m)^((?:import|package) .*;(\\r?\\n)\\2)\\2+");
    return twoBlankLines.matcher(original).find()
        ? edited
        : twoBlankLines.matcher(edited).replaceAll("$1");
  }
}
