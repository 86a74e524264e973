package dev.retry.spring.config;

/**
 * The value of a key that takes precedence, as the user wrote it.
 *
 * @param property its full name
 * @param origin the file and line, the variable, or the override that it came from
 * @param precedence the number of its source; the lowest wins
 */
public record WrittenValue(String text, String property, String origin, int precedence) {

  /** The precedence of an override. */
  public static final int OVERRIDE = 0;

  public String place() {
    return property + " (" + origin + ")";
  }

  public boolean isOverride() {
    return precedence == OVERRIDE;
  }

  /** The sentence that refuses it. */
  public String cannotBe(String why) {
    return place() + " cannot be \"" + text + "\"" + (why.isEmpty() ? "" : ": " + why) + ".";
  }
}
