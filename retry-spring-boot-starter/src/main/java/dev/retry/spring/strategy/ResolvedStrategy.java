package dev.retry.spring.strategy;

import dev.retry.CircuitBreaker;
import dev.retry.RetryBudget;
import dev.retry.spring.config.Entry;
import dev.retry.spring.config.EntryProperties;
import dev.retry.spring.config.EntryWaits;
import dev.retry.spring.config.Problems;
import dev.retry.spring.config.SettingKey;
import dev.retry.spring.config.Settings;
import dev.retry.spring.config.Spelling;
import dev.retry.spring.strategy.NamedStrategy.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one name means under one state of the settings. A change makes a new one.
 *
 * @param cases those that exist, in their order
 * @param budget shared by every call under this name, as is the breaker
 */
public record ResolvedStrategy(
    String name,
    Settings settings,
    EntryWaits waits,
    List<EntryWaits> cases,
    @Nullable RetryBudget budget,
    @Nullable CircuitBreaker breaker) {

  /**
   * A budget or breaker of the version before is kept, with its state, if its keys are the same.
   */
  static ResolvedStrategy of(
      String name, Settings settings, StrategyBeans beans, @Nullable ResolvedStrategy before) {
    var waits = new EntryWaits(settings.entry(name), beans.get(name));
    EntryProperties keys = waits.entry().values();
    List<EntryWaits> cases = new ArrayList<>();
    for (String other : keys.cases()) {
      // Under the defaults, a case is inherited by itself too.
      if (settings.declared(other) != null
          && !Spelling.canonical(other).equals(Spelling.canonical(name))) {
        cases.add(new EntryWaits(settings.entry(other), beans.get(other)));
      }
    }
    RetryBudget budget = null;
    if (before != null && before.agrees(keys, "budget")) {
      budget = before.budget;
    } else if (keys.budget() != null) {
      budget = RetryBudget.of(keys.budget().value(), keys.budgetTokens());
    }
    CircuitBreaker breaker = null;
    if (before != null && before.agrees(keys, "circuit-breaker")) {
      breaker = before.breaker;
    } else if (keys.circuitBreaker() != null) {
      breaker =
          CircuitBreaker.of(
              Math.max(keys.circuitBreaker().failureRate(), 0.01),
              keys.circuitWindow(),
              keys.circuitOpenFor());
    }
    return new ResolvedStrategy(name, settings, waits, cases, budget, breaker);
  }

  /** Whether a key, and those that need it, have the same values in both. */
  private boolean agrees(EntryProperties other, String main) {
    SettingKey head = Objects.requireNonNull(SettingKey.find(main));
    return SettingKey.OF_ENTRY.values().stream()
        .filter(key -> key.equals(head) || head.equals(key.needs()))
        .allMatch(key -> Objects.equals(key.valueIn(entry().values()), key.valueIn(other)));
  }

  public Entry entry() {
    return waits.entry();
  }

  public boolean isOff() {
    return !settings.root().enabled() || waits.isNever();
  }

  /** Whether anything stands under {@code retry.strategies} for it. */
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

  /** Reports what is wrong with it for this use. */
  void check(Use use, Problems problems) {
    String user = Objects.requireNonNullElse(use.method(), "A caller of Retries");
    if (settings.declared(name) == null) {
      problems.add(
          user + " uses the strategy \"" + name + "\", which does not exist.",
          settings.cureForUnknown(name));
      return;
    }
    use.filters(entry()).check(problems);
    new CaseRules(this, problems).check();
    if (!use.durable()) {
      checkLimit(problems);
    } else if (!entry().isFaulty() && !appliedTo(use.kind()).hasLimit()) {
      problems.add(
          user
              + " is durable, but the strategy \""
              + name
              + "\" has no limit of its own, and one that suits a waiting caller would end stored calls in seconds.",
          entry().defaults() == null
              ? "Name a strategy that has its own max-attempts or give-up-after."
              : "Set "
                  + entry().property("max-attempts")
                  + " or give-up-after, or give the method a deadline. If for ever is meant, set max-attempts: -1.");
    }
  }
}
