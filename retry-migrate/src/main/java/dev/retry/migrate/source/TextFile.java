package dev.retry.migrate.source;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A file and the edits that are planned for it. Every offset refers to the original text. The
 * recipe edits text and not trees, so that everything it does not touch keeps its formatting.
 */
public class TextFile {

  private record Edit(int start, int end, String replacement) {}

  private final String path;
  private final String text;
  private final List<Edit> edits = new ArrayList<>();

  public TextFile(String path, String text) {
    this.path = path;
    this.text = text;
  }

  /** Returns the path from the root of the repository, with forward slashes. */
  public String path() {
    return path;
  }

  public String fileName() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  public String text() {
    return text;
  }

  /** Replaces a span. The replacement's line breaks become those that the file uses. */
  public void replace(int start, int end, String replacement) {
    edits.add(new Edit(start, end, withOwnLineBreaks(replacement)));
  }

  public void insert(int offset, String addition) {
    replace(offset, offset, addition);
  }

  /** Adds lines at the end of the file, or before the line that starts at the offset. */
  public void insertLines(int offset, String lines) {
    boolean lastLineIsOpen = offset > 0 && text.charAt(offset - 1) != '\n';
    insert(offset, lastLineIsOpen ? "\n" + lines : lines);
  }

  /** Removes a span, and its lines too if nothing else stands on them. */
  public void remove(int start, int end) {
    if (startsLine(start) && text.substring(end, nextLine(end)).isBlank()) {
      replace(lineStart(start), nextLine(end), "");
    } else {
      replace(start, text.startsWith(" ", end) ? end + 1 : end, "");
    }
  }

  public boolean startsLine(int offset) {
    return text.substring(lineStart(offset), offset).isBlank();
  }

  public int lineStart(int offset) {
    return text.lastIndexOf('\n', offset - 1) + 1;
  }

  /** Returns the start of the line after the one that has the offset, or the end of the text. */
  public int nextLine(int offset) {
    int lineBreak = text.indexOf('\n', offset);
    return lineBreak < 0 ? text.length() : lineBreak + 1;
  }

  /** Returns the white space at the start of the line that has the offset. */
  public String indentAt(int offset) {
    String before = text.substring(lineStart(offset), offset);
    return before.substring(0, before.length() - before.stripLeading().length());
  }

  public boolean isEdited() {
    return !edits.isEmpty();
  }

  /** Returns the text with all edits applied. */
  public String editedText() {
    var result = new StringBuilder();
    int copied = 0;
    for (Edit edit :
        edits.stream()
            .sorted(Comparator.comparingInt(Edit::start).thenComparingInt(Edit::end))
            .toList()) {
      // An insertion at a place that another edit removes goes to the end of that edit.
      result.append(text, copied, Math.max(copied, edit.start())).append(edit.replacement());
      copied = Math.max(copied, edit.end());
    }
    return result.append(text, copied, text.length()).toString();
  }

  String withOwnLineBreaks(String addition) {
    return addition.replaceAll("\r?\n", text.contains("\r\n") ? "\r\n" : "\n");
  }

  /** Replaces each match with spaces, apart from its line breaks, so that all offsets stay. */
  static String blank(String text, Pattern pattern) {
    return pattern.matcher(text).replaceAll(match -> spaces(match.group()));
  }

  /** Counts in chars, as offsets do, so an emoji becomes two spaces. */
  static String spaces(String text) {
    var spaces = new StringBuilder();
    text.chars().forEach(unit -> spaces.append(unit == '\r' || unit == '\n' ? (char) unit : ' '));
    return spaces.toString();
  }
}
