package dev.retry.migrate.source;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A source file that can be searched without its comments. A plain instance stands for Kotlin,
 * Groovy, or Java that OpenRewrite could not parse, none of which the recipe converts.
 */
public class CodeFile extends TextFile {

  private static final Pattern LITERAL_OR_COMMENT =
      Pattern.compile(
          "\"\"\"(?s:.*?)\"\"\"|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]|\\\\.)'|//.*|/\\*(?s:.*?)\\*/");

  private final String code;

  public CodeFile(String path, String text) {
    super(path, text);
    this.code = withoutComments(text);
  }

  /** Returns the text with spaces in place of its comments. */
  public String code() {
    return code;
  }

  /** Whether the code has this name as a whole word. */
  public boolean mentions(String name) {
    return code.contains(name) && countWord(code, name) > 0;
  }

  public long countMentions(String name) {
    return code.contains(name) ? countWord(code, name) : 0;
  }

  public boolean matches(Pattern pattern) {
    return pattern.matcher(code).find();
  }

  /** Returns the name of the file without its extension, which is that of its main class. */
  public String mainClassName() {
    return fileName().replaceFirst("\\.\\w+$", "");
  }

  static long countWord(String code, String word) {
    return Pattern.compile("(?<![\\w$])" + Pattern.quote(word) + "(?![\\w$])")
        .matcher(code)
        .results()
        .count();
  }

  public static String withoutComments(String text) {
    return LITERAL_OR_COMMENT
        .matcher(text)
        .replaceAll(
            match ->
                match.group().startsWith("/")
                    ? spaces(match.group())
                    : Matcher.quoteReplacement(match.group()));
  }
}
