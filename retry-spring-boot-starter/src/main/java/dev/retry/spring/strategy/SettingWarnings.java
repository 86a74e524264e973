package dev.retry.spring.strategy;

import dev.retry.internal.policy.BuiltInStrategy;
import dev.retry.internal.time.Durations;
import dev.retry.spring.config.CircuitSetting;
import dev.retry.spring.config.Entry;
import dev.retry.spring.config.EntryWaits;
import dev.retry.spring.config.FailureFilters;
import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Settings;
import dev.retry.spring.config.Spelling;
import dev.retry.spring.config.Statuses;
import dev.retry.spring.config.WrittenValue;
import dev.retry.spring.strategy.NamedStrategy.Use;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.springframework.util.ClassUtils;

/**
 * Warns of settings that are valid but do not do what their author probably thinks, and says what
 * the settings of each durable method come to.
 */
final class SettingWarnings {

  private Set<String> standingWarnings = Set.of();
  private Set<String> standingSummaries = Set.of();

  /** Logs only the lines that are new, so that a change does not repeat what start-up has said. */
  void update(Settings settings, List<NamedStrategy> all) {
    Set<String> warnings = new LinkedHashSet<>(settings.warnings());
    Set<String> summaries = new LinkedHashSet<>();
    WrittenValue off = settings.switchedOff();
    if (off != null) {
      warnings.add(off.place() + " is false, so nothing is retried.");
    }
    Set<String> cases = new HashSet<>();
    for (NamedStrategy named : all) {
      named
          .resolved()
          .cases()
          .forEach(taker -> cases.add(Spelling.canonical(taker.entry().name())));
    }
    for (NamedStrategy named : all) {
      boolean onlyCase = named.uses().isEmpty() && cases.contains(Spelling.canonical(named.name()));
      if (!named.resolved().isOff() && !onlyCase) {
        addShortTime(named, warnings);
        addShortenedBean(named, warnings);
      }
      addCancellations(named, warnings);
      addMisread(named.entry(), onlyCase, warnings);
      addRefusedAttempts(named.entry(), warnings);
      addStoredCalls(named, summaries, warnings);
    }
    addMisspelledNames(all, cases, warnings);
    summaries.stream().filter(line -> !standingSummaries.contains(line)).forEach(Logs.RETRY::info);
    warnings.stream().filter(line -> !standingWarnings.contains(line)).forEach(Logs.RETRY::warn);
    standingSummaries = summaries;
    standingWarnings = warnings;
  }

  /**
   * An entry that nothing uses may be meant for {@code Retries}, so only a near miss is suspect.
   */
  private static void addMisspelledNames(
      List<NamedStrategy> all, Set<String> cases, Set<String> warnings) {
    List<String> inUse = new ArrayList<>();
    List<String> idle = new ArrayList<>();
    for (NamedStrategy named : all) {
      boolean used =
          cases.contains(Spelling.canonical(named.name()))
              || !named.uses().isEmpty()
              || named.resolved().waits().bean() != null;
      if (!named.name().equals(Settings.DEFAULT)) {
        (used ? inUse : idle).add(named.name());
      }
    }
    for (String name : idle) {
      Spelling.nearest(name, inUse)
          .ifPresent(
              meant ->
                  warnings.add(
                      "No bean or annotation has the name of retry.strategies.%s. Did you mean \"%s\"?"
                          .formatted(name, meant)));
    }
  }

  private static void addStoredCalls(
      NamedStrategy named, Set<String> summaries, Set<String> warnings) {
    for (Use use : named.uses()) {
      if (use.stored() == null) {
        continue;
      }
      AppliedSettings applied = named.resolved().appliedTo(use.kind());
      summaries.add(new StoredCallSummary(use.stored().name(), applied).line());
      if (applied.keepsInheritedAttempts() && applied.maxAttempts() > 0) {
        warnings.add(
            "The durable call \"%s\" has no limit of its own, so %s ends it after %s attempts, and a change of that default can make dead letters. %s"
                .formatted(
                    use.stored().name(),
                    named.entry().place("max-attempts"),
                    applied.maxAttempts(),
                    named.entry().defaults() == null
                        ? "Name a strategy that has its own max-attempts or give-up-after."
                        : "Set "
                            + named.entry().property("max-attempts")
                            + " or give-up-after. If the Strategy bean stops by itself, set max-attempts: -1."));
      }
    }
  }

  /** Adds a bean that allows more attempts than it inherits from the defaults. */
  private static void addShortenedBean(NamedStrategy named, Set<String> warnings) {
    Entry entry = named.entry();
    Integer inherited = entry.writesItself("max-attempts") ? null : entry.values().maxAttempts();
    if (inherited != null
        && inherited > 0
        && mayHaveWaitingCallers(named)
        && named.resolved().waits().bean() instanceof BuiltInStrategy bean
        && !bean.isEndless()
        && goesOnAfter(bean, inherited)) {
      warnings.add(
          "The Strategy bean \"%s\" is %s, but %s is %s and ends its calls first. To let the bean decide, set %s: -1."
              .formatted(
                  named.name(),
                  bean,
                  entry.place("max-attempts"),
                  inherited,
                  entry.property("max-attempts")));
    }
  }

  private static boolean goesOnAfter(BuiltInStrategy bean, int attempts) {
    try {
      return !bean.nextFor(attempts, 0).isNegative();
    } catch (RuntimeException thrown) {
      return false; // The bean wraps a function of the application. A call will report its failure.
    }
  }

  private static boolean mayHaveWaitingCallers(NamedStrategy named) {
    return named.uses().isEmpty() || named.kindsInUse().contains(CallKind.WAITING);
  }

  private static void addRefusedAttempts(Entry entry, Set<String> warnings) {
    CircuitSetting circuit = entry.values().circuitBreaker();
    if (circuit != null && circuit.forcedOpen()) {
      warnings.add(
          entry.place("circuit-breaker")
              + " is open, so every attempt under it is refused, and stored calls are held. No probe will close that circuit.");
    }
  }

  /** Adds a {@code give-up-after} that leaves no time for the first wait. */
  private static void addShortTime(NamedStrategy named, Set<String> warnings) {
    ResolvedStrategy resolved = named.resolved();
    Entry entry = resolved.entry();
    Duration limit = entry.values().giveUpAfter();
    boolean own = entry.writesItself("give-up-after");
    if (limit == null || !(own || mayHaveWaitingCallers(named))) {
      return;
    }
    List<EntryWaits> suspects = new ArrayList<>(resolved.cases());
    // Plain code can add cases to a copy, so an own limit that no method uses may be meant.
    if (!own || named.uses().stream().anyMatch(use -> use.method() != null)) {
      suspects.add(0, resolved.waits());
    }
    for (EntryWaits waits : suspects) {
      if (waits.shortestFirst().compareTo(limit) >= 0) {
        warnings.add(
            "%s is %s, but the first wait of \"%s\" is at least %s, so %s never retries%s. Raise the limit, or write %s: none."
                .formatted(
                    entry.place("give-up-after"),
                    Durations.text(limit),
                    waits.entry().name(),
                    Durations.text(waits.shortestFirst()),
                    resolved.name(),
                    resolved.cases().isEmpty() ? "" : " those failures",
                    entry.property("give-up-after")));
      }
    }
  }

  private static void addMisread(Entry entry, boolean onlyCase, Set<String> warnings) {
    for (String key :
        List.of(
            "do-not-retry-on",
            "max-retry-after",
            "built-in-rules",
            "max-concurrent",
            "share-retry-after",
            "max-queue-time")) {
      if (onlyCase && entry.own(key) != null) {
        warnings.add(
            "%s does not apply where \"%s\" is a case. Set it on the name that lists the case."
                .formatted(entry.place(key), entry.name()));
      }
    }
    if (entry.own("share-retry-after") != null
        && entry.values().shareRetryAfter()
        && !entry.values().builtInRules()) {
      warnings.add(
          "%s is true, but %s is false, so no Retry-After is read that could be shared. Remove one of the two."
              .formatted(entry.place("share-retry-after"), entry.place("built-in-rules")));
    }
    Statuses listed = Statuses.parse(entry.ownStatuses());
    if (listed.contains("NOT_FOUND")
        && !listed.contains("404")
        && !ClassUtils.isPresent("io.grpc.Status", null)) {
      warnings.add(
          entry.place("retry-on-status")
              + " names NOT_FOUND, which is gRPC's code, and gRPC is absent. For HTTP write 404.");
    }
  }

  private static void addCancellations(NamedStrategy named, Set<String> warnings) {
    List<FailureFilters> filters = new ArrayList<>(List.of(new FailureFilters(named.entry())));
    for (Use use : named.uses()) {
      filters.add(use.filters(named.entry()));
    }
    for (FailureFilters filter : filters) {
      filter
          .retryOn()
          .forEach(
              (type, place) -> {
                if (CancellationException.class.isAssignableFrom(type)) {
                  warnings.add(
                      place
                          + " names "
                          + type.getName()
                          + ", but an attempt that throws it cancels the call, and is not retried. Remove it, or throw another exception.");
                }
              });
    }
  }
}
