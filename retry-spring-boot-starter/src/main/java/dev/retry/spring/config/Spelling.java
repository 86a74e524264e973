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

  /** No name or key is longer, so nothing longer is worth a look. */
  public static final int LONGEST = 1000;

  /** What could end a line of a log, or steer a terminal. */
  public static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

  private Spelling() {}

  /** What is left of a name without case and separators. Names that agree in it are the same. */
  public static String canonical(String name) {
    return name.strip().replace("-", "").replace("_", "").replace(".", "").toLowerCase(Locale.ROOT);
  }

  /** The known name that was most likely meant, if any is a few slips away. */
  public static Optional<String> nearest(String typed, Collection<String> known) {
    String wanted = canonical(typed);
    int slips = wanted.length() < 5 ? 1 : wanted.length() < 10 ? 2 : 3;
    ToIntFunction<String> distance = name -> distance(wanted, canonical(name));
    return known.stream()
        .filter(name -> Math.abs(canonical(name).length() - wanted.length()) <= slips)
        .filter(name -> distance.applyAsInt(name) <= slips)
        .min(Comparator.comparingInt(distance));
  }

  /** A question and a space to put before a cure, or nothing. */
  public static String didYouMean(String typed, Collection<String> known) {
    return nearest(typed, known).map(name -> "Did you mean \"" + name + "\"? ").orElse("");
  }

  /** What a message may show of a text from outside: one short line. */
  public static String brief(String text) {
    return CONTROL.matcher(StringUtils.truncate(text)).replaceAll("?");
  }

  /** Counts the letters added, dropped or changed, and neighbours swapped. */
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
