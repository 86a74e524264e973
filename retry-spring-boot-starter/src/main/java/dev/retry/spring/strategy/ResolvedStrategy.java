package dev.retry.spring.strategy;

import dev.retry.internal.limit.Limits;
import dev.retry.spring.config.CircuitSetting;
import dev.retry.spring.config.Entry;
import dev.retry.spring.config.EntryProperties;
import dev.retry.spring.config.EntryWaits;
import dev.retry.spring.config.Percentage;
import dev.retry.spring.config.Problems;
import dev.retry.spring.config.Settings;
import dev.retry.spring.config.Spelling;
import dev.retry.spring.strategy.NamedStrategy.Use;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * What one name means under one state of the settings. A change of the settings makes a new object.
 * It holds only values: the state of budgets and circuits lives in {@link
 * NamedStrategy#dependencies}.
 *
 * @param cases the cases that exist, in the order in which they are asked
 */
public record ResolvedStrategy(
    String name, Settings settings, EntryWaits waits, List<EntryWaits> cases) {

  static ResolvedStrategy of(String name, Settings settings, StrategyBeans beans) {
    var waits = new EntryWaits(settings.entry(name), beans.get(name));
    List<EntryWaits> cases = new ArrayList<>();
    for (String other : waits.entry().values().cases()) {
      // A case that is listed under the defaults inherits that list, but is no case of itself.
      if (settings.declared(other) != null
          && !Spelling.canonical(other).equals(Spelling.canonical(name))) {
        cases.add(new EntryWaits(settings.entry(other), beans.get(other)));
      }
    }
    return new ResolvedStrategy(name, settings, waits, cases);
  }

  /**
   * Returns the settings that protect the strategy's dependencies, in the form that the core takes.
   */
  Limits limits() {
    EntryProperties keys = entry().values();
    Percentage budget = keys.budget();
    CircuitSetting circuit = keys.circuitBreaker();
    boolean forcedOpen = circuit != null && circuit.forcedOpen();
    return new Limits(
        budget == null ? null : new Limits.Budget(budget.value(), keys.budgetTokens()),
        circuit == null || forcedOpen
            ? null
            : new Limits.Breaker(
                circuit.failureRate(), keys.circuitWindow(), keys.circuitOpenFor()),
        forcedOpen,
        Objects.requireNonNullElse(keys.maxConcurrent(), Limits.UNLIMITED),
        keys.shareRetryAfter(),
        Objects.requireNonNullElse(keys.maxQueueTime(), Duration.ofNanos(Long.MAX_VALUE)));
  }

  public Entry entry() {
    return waits.entry();
  }

  /** Whether the retries of this name are switched off. */
  public boolean isOff() {
    return !settings.root().enabled() || waits.isNever();
  }

  /** Whether the name has an entry under {@code retry.strategies}. */
  public boolean hasEntry() {
    return settings.entries().containsKey(Spelling.canonical(name));
  }

  public AppliedSettings appliedTo(CallKind kind) {
    return new AppliedSettings(this, kind);
  }

  /** Reports a bean that would retry for ever although nobody has said so. */
  void checkLimit(Problems problems) {
    if (!isOff()
        && !entry().isFaulty()
        && waits.isEndlessBean()
        && entry().values().giveUpAfter() == null) {
      problems.add(
          "The Strategy bean \"%s\" is %s, which has no limit and would retry for ever."
              .formatted(name, waits.bean()),
          "Set "
              + entry().property("max-attempts")
              + " or give-up-after, or wrap it in Strategy.maxAttempts. If for ever is meant, set max-attempts: -1.");
    }
  }

  /** Reports what is wrong with these settings for one use. */
  void check(Use use, Problems problems) {
    String user = Objects.requireNonNullElse(use.method(), "A caller of Retries");
    if (settings.declared(name) == null) {
      problems.add(
          user + " uses the strategy \"" + name + "\", which does not exist.",
          settings.cureForUnknown(name));
      return;
    }
    use.filters(entry()).check(problems);
    new CaseCheck(this, problems).check();
    if (!use.durable()) {
      checkLimit(problems);
    } else if (!entry().isFaulty() && !appliedTo(use.kind()).hasLimit()) {
      problems.add(
          user
              + " is durable, but the strategy \""
              + name
              + "\" has no limit of its own, and a limit that suits a waiting caller would end stored calls in seconds.",
          entry().defaults() == null
              ? "Name a strategy that has its own max-attempts or give-up-after."
              : "Set "
                  + entry().property("max-attempts")
                  + " or give-up-after, or give the method a deadline. If for ever is meant, set max-attempts: -1.");
    }
  }
}
