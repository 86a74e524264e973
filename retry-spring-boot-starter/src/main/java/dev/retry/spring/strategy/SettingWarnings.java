package dev.retry.spring.strategy;

import dev.retry.internal.time.Durations;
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
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.springframework.util.ClassUtils;

/** Warns of settings that are valid but do not do what their author probably thinks. */
final class SettingWarnings {

  private Set<String> standing = Set.of();

  /** Logs what is new, so that a change does not repeat what start-up has said. */
  void update(Settings settings, List<NamedStrategy> all) {
    Set<String> now = new LinkedHashSet<>(settings.warnings());
    WrittenValue off = settings.switchedOff();
    if (off != null) {
      now.add(off.place() + " is false, so nothing is retried.");
    }
    Set<String> cases = new HashSet<>();
    for (NamedStrategy named : all) {
      for (EntryWaits taken : named.version().cases()) {
        cases.add(Spelling.canonical(taken.entry().name()));
      }
    }
    List<String> inUse = new ArrayList<>();
    List<String> idle = new ArrayList<>();
    for (NamedStrategy named : all) {
      boolean isCase = cases.contains(Spelling.canonical(named.name()));
      if (!named.name().equals(Settings.DEFAULT)) {
        (isCase || !named.uses().isEmpty() || named.version().waits().bean() != null ? inUse : idle)
            .add(named.name());
      }
      if (!named.version().isOff()
          && named.entry().values().giveUpAfter() != null
          && hasTimeLimit(named, isCase)) {
        addShortTime(named, now);
      }
      addCancellations(named, now);
      addMisread(named.entry(), isCase && named.uses().isEmpty(), now);
    }
    // An entry that nothing uses may be meant for Retries, so only a near miss is suspect.
    for (String name : idle) {
      Spelling.nearest(name, inUse)
          .ifPresent(
              meant ->
                  now.add(
                      "No bean or annotation has the name of retry.strategies.%s. Did you mean \"%s\"?"
                          .formatted(name, meant)));
    }
    for (String warning : now) {
      if (!standing.contains(warning)) {
        Logs.RETRY.warn(warning);
      }
    }
    standing = now;
  }

  /** Whether its {@code give-up-after} bears on a call. */
  private static boolean hasTimeLimit(NamedStrategy named, boolean isCase) {
    return named.uses().isEmpty()
        ? !isCase
        : named.uses().stream()
            .anyMatch(use -> named.version().applies("give-up-after", use.durable()));
  }

  private static void addShortTime(NamedStrategy named, Set<String> warnings) {
    ResolvedStrategy version = named.version();
    Entry entry = version.entry();
    Duration limit = Objects.requireNonNull(entry.values().giveUpAfter());
    List<EntryWaits> suspects = new ArrayList<>(version.cases());
    // Plain code can add cases to a copy, so an own limit that no method uses may be meant.
    if (!version.writesItself("give-up-after")
        || named.uses().stream().anyMatch(use -> use.method() != null)) {
      suspects.add(0, version.waits());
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
                    version.name(),
                    version.cases().isEmpty() ? "" : " those failures",
                    entry.property("give-up-after")));
      }
    }
  }

  private static void addMisread(Entry entry, boolean onlyCase, Set<String> warnings) {
    for (String key : List.of("do-not-retry-on", "max-retry-after")) {
      if (onlyCase && entry.own(key) != null) {
        warnings.add(
            "%s does not apply where \"%s\" is a case. Set it on the name that lists the case."
                .formatted(entry.place(key), entry.name()));
      }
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
