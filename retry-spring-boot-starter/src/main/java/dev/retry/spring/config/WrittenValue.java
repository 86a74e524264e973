package dev.retry.spring.config;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * The value of a key as the user wrote it, from the highest source that has one.
 *
 * @param property the full name of the key
 * @param origin the file and line, the variable, or the override that it came from
 * @param precedence the number of its source; the lowest wins
 */
public record WrittenValue(String text, String property, String origin, int precedence) {

  /** The precedence of an override, which beats every property source. */
  public static final int OVERRIDE = 0;

  private static final String EXPIRING_OVERRIDE = "override, expires at ";

  /** Returns the origin of an override that ends at this time, or never. */
  public static String originOfOverride(@Nullable Instant expiry) {
    return expiry == null ? "override" : EXPIRING_OVERRIDE + expiry.truncatedTo(ChronoUnit.SECONDS);
  }

  /** Returns the time at which the value ends, if it is an override with an expiry. */
  public @Nullable String expiry() {
    return isOverride() && origin.startsWith(EXPIRING_OVERRIDE)
        ? origin.substring(EXPIRING_OVERRIDE.length())
        : null;
  }

  /** Returns the property together with its origin, for a message. */
  public String place() {
    return property + " (" + origin + ")";
  }

  public boolean isOverride() {
    return precedence == OVERRIDE;
  }

  /** Returns the sentence that refuses this value. The reason may be empty. */
  public String cannotBe(String why) {
    return place() + " cannot be \"" + text + "\"" + (why.isEmpty() ? "" : ": " + why) + ".";
  }
}
