package dev.retry.spring.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import org.springframework.util.StringUtils;

/** Compares names as people type them. */
public final class Spelling {

  /** The greatest length of a name or key. A longer text is rejected without being compared. */
  public static final int LONGEST = 1000;

  /** Matches the characters that could end a line of a log or steer a terminal. */
  public static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

  private Spelling() {}

  /** Returns a name without case and separators. Two names with one canonical form are one name. */
  public static String canonical(String name) {
    return name.strip().replace("-", "").replace("_", "").replace(".", "").toLowerCase(Locale.ROOT);
  }

  /** Returns the known name that was most likely meant, if one is only a few slips away. */
  public static Optional<String> nearest(String typed, Collection<String> known) {
    String wanted = canonical(typed);
    int slips = wanted.length() < 5 ? 1 : wanted.length() < 10 ? 2 : 3;
    ToIntFunction<String> distance = name -> distance(wanted, canonical(name));
    return known.stream()
        .filter(name -> Math.abs(canonical(name).length() - wanted.length()) <= slips)
        .filter(name -> distance.applyAsInt(name) <= slips)
        .min(Comparator.comparingInt(distance));
  }

  /** Returns a question and a space to put before a cure, or an empty text if no name is near. */
  public static String didYouMean(String typed, Collection<String> known) {
    return nearest(typed, known).map(name -> "Did you mean \"" + name + "\"? ").orElse("");
  }

  /** Cuts a text from outside down to one short line that is safe in a message. */
  public static String brief(String text) {
    return CONTROL.matcher(StringUtils.truncate(text)).replaceAll("?");
  }

  /**
   * Counts the letters that were added, dropped or changed, and the neighbours that were swapped.
   */
  private static int distance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int changed = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(changed, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
