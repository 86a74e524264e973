package dev.retry.spring.config.read;

import dev.retry.spring.config.Problems;
import dev.retry.spring.config.SettingKey;
import dev.retry.spring.config.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Guesses what an unknown property was meant to be. */
final class Misspellings {

  /** Maps other libraries' keys, in canonical form, to the key that does their job here. */
  private static final Map<String, String> HABITS =
      Map.ofEntries(
          Map.entry("attempts", "max-attempts"),
          Map.entry("waitduration", "delay"),
          Map.entry("initialdelay", "delay"),
          Map.entry("initialinterval", "delay"),
          Map.entry("backoff", "delay"),
          Map.entry("maxinterval", "max-delay"),
          Map.entry("factor", "multiplier"),
          Map.entry("timeout", "give-up-after"),
          Map.entry("failureratethreshold", "circuit-breaker"),
          Map.entry("maxconcurrentcalls", "max-concurrent"),
          Map.entry("concurrencylimit", "max-concurrent"),
          Map.entry("concurrency", "max-concurrent"),
          Map.entry("retryfor", "retry-on"),
          Map.entry("includes", "retry-on"),
          Map.entry("retryexceptions", "retry-on"),
          Map.entry("noretryfor", "do-not-retry-on"),
          Map.entry("excludes", "do-not-retry-on"),
          Map.entry("ignoreexceptions", "do-not-retry-on"));

  private static final Pattern PAIR = Pattern.compile("retry\\.([\\w.-]++)\\h*+[:=]");

  private Misspellings() {}

  static boolean isIndented(String raw) {
    return raw.startsWith("\u00a0") || raw.contains(".\u00a0");
  }

  /** Reports a line that YAML has not read as the key and value that it shows. */
  static boolean isMisread(RawProperty written, Problems problems) {
    if (isIndented(written.raw())) {
      problems.add(
          "A key (" + written.origin() + ") is indented with no-break spaces.",
          "Replace them with ordinary ones.");
      return true;
    }
    Matcher pair = PAIR.matcher(written.raw() + "." + written.text());
    if (pair.lookingAt()
        && (SettingKey.OF_ROOT.containsKey(Spelling.canonical(pair.group(1)))
            || pair.group(1).matches("(durable|defaults|strategies\\.[\\w-]+)\\.[\\w-]+"))) {
      problems.add(
          "retry." + pair.group(1) + " (" + written.origin() + ") is one text with its value.",
          "In YAML, a colon and an ordinary space must follow a key.");
      return true;
    }
    return false;
  }

  /** Returns the cure for an unknown key of an entry. */
  static String cure(String typed, RawProperty written) {
    String canonical = Spelling.canonical(typed);
    if (canonical.equals("maxretries") || canonical.equals("retries")) {
      String retries = written.text();
      return "Write max-attempts"
          + (retries.matches("\\d{1,9}") ? ": " + (Integer.parseInt(retries) + 1) : "")
          + ", which counts the first call too.";
    }
    if (canonical.equals("key")) {
      return "A key belongs to a call. Write it as @Retryable(key = \"#id\"), or pass it to Retries.get.";
    }
    if (canonical.equals("enabled")) {
      return "Write type: never to switch one strategy off, or retry.enabled: false for all.";
    }
    List<String> keys = SettingKey.names(SettingKey.OF_ENTRY);
    String twin = HABITS.get(canonical);
    int keyStart = written.keyStart(2);
    String meant = twin != null ? twin : keyStart < 0 ? typed : written.from(keyStart);
    return Spelling.didYouMean(meant, keys)
        + "The keys are "
        + String.join(", ", keys)
        + "."
        + (keyStart <= 2
            ? ""
            : written.isVariable()
                ? " If the name has several words, write it without underscores."
                : " They are not nested. A name with a dot goes in brackets: \"[a.b]\".");
  }

  /**
   * Returns a warning if a property looks like one of our keys. It is never an error, because the
   * application may have its own properties under {@code retry}.
   */
  static Optional<String> nearMiss(RawProperty written) {
    if (written.parts().isEmpty() || written.isUnder("durable")) {
      return Optional.empty();
    }
    int keyStart = written.keyStart(0);
    return Spelling.nearest(written.from(0), SettingKey.names(SettingKey.OF_ROOT))
        .or(() -> section(written).map(section -> section + "." + written.from(1)))
        .or(() -> Optional.of("defaults." + written.from(0)).filter(meant -> keyStart == 0))
        .or(() -> Optional.of("strategies." + written.from(0)).filter(meant -> keyStart == 1))
        .map(
            meant ->
                written.place() + " has no effect on retries. Did you mean retry." + meant + "?");
  }

  private static Optional<String> section(RawProperty written) {
    return written.parts().size() < 2
        ? Optional.empty()
        : written.isUnder("strategy") || written.isUnder("instances")
            ? Optional.of("strategies")
            : Spelling.nearest(written.parts().get(0), List.of("defaults", "strategies"));
  }
}
