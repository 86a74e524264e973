package dev.retry.spring.strategy;

import dev.retry.spring.config.Entry;
import dev.retry.spring.config.EntryWaits;
import dev.retry.spring.config.FailureFilters;
import dev.retry.spring.config.Problems;
import dev.retry.spring.config.Settings;
import dev.retry.spring.config.Statuses;
import dev.retry.spring.config.WrittenValue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;

/** Refuses a case that does not exist, can never match, or would retry for ever. */
record CaseCheck(ResolvedStrategy resolved, Problems problems) {

  void check() {
    Settings settings = resolved.settings();
    for (String other : resolved.entry().values().cases()) {
      if (settings.declared(other) == null) {
        problems.add(
            resolved.entry().place("cases") + " names \"" + other + "\", which does not exist.",
            settings.cureForUnknown(other));
      }
    }
    resolved.cases().stream().filter(taken -> !taken.entry().isFaulty()).forEach(this::checkCase);
    checkOrder();
  }

  private void checkCase(EntryWaits taken) {
    Entry its = taken.entry();
    String start = resolved.entry().place("cases") + " names \"" + its.name() + "\", which ";
    if (its.ownTypes().isEmpty() && its.ownStatuses().isEmpty()) {
      problems.add(
          start + "does not say what failures it takes.",
          "Set "
              + its.property("retry-on")
              + " or retry-on-status. An inherited one does not count.");
    } else if (its.ownStatuses().isEmpty()
        && its.ownTypes().stream().allMatch(CancellationException.class::isAssignableFrom)) {
      problems.add(
          start + "can never match: a cancellation beats a case.",
          "Name another type in " + its.property("retry-on") + ".");
    }
    if (!resolved.isOff() && !taken.isNever() && taken.isEndlessBean()) {
      problems.add(
          start
              + "is the Strategy bean "
              + taken.bean()
              + " and would retry for ever: a case's own give-up-after does not apply.",
          "Set " + its.property("max-attempts") + ". If for ever is meant, set it to -1.");
    }
  }

  /**
   * Refuses a case whose failures all go elsewhere. An inherited list of cases is not checked,
   * because a name may use do-not-retry-on to opt out of one of them.
   */
  private void checkOrder() {
    WrittenValue cases = resolved.entry().own("cases");
    if (cases == null) {
      return;
    }
    List<Class<?>> types =
        new ArrayList<>(new FailureFilters(resolved.entry()).doNotRetryOn().keySet());
    List<String> statuses = new ArrayList<>();
    for (EntryWaits taken : resolved.cases()) {
      Entry its = taken.entry();
      if (its.isFaulty() || !problems.isEmpty()) {
        return; // After an earlier mistake, it is not known which failures the case takes.
      }
      List<String> listed = Statuses.parse(its.ownStatuses()).texts();
      if (listed.stream().allMatch(new Statuses(statuses)::contains)
          && its.ownTypes().stream()
              .allMatch(type -> types.stream().anyMatch(wider -> wider.isAssignableFrom(type)))) {
        problems.add(
            "%s names \"%s\", which can never match: do-not-retry-on or an earlier case has all of its failures."
                .formatted(cases.place(), its.name()),
            "Put the narrower case first, or remove it.");
      }
      types.addAll(its.ownTypes());
      statuses.addAll(listed);
    }
  }
}
