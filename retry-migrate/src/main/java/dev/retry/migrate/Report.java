package dev.retry.migrate;

import dev.retry.migrate.plan.Conversion;
import dev.retry.migrate.plan.Plan;
import dev.retry.migrate.plan.RecoveryChoice;
import dev.retry.migrate.plan.RetrySite;
import dev.retry.migrate.plan.SpringRetry;
import dev.retry.migrate.project.Project;
import dev.retry.migrate.source.CodeFile;
import dev.retry.migrate.source.DeclaredMethod;
import dev.retry.migrate.source.JavaFile;
import dev.retry.migrate.write.Starter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What the user reads at the end.
 *
 * @param keysWithNewDefault the keys of placeholders that the recipe has given a default
 * @param usersOfSpringRetry the files and libraries for which the dependency stays
 */
record Report(
    Project project, Plan plan, Set<String> keysWithNewDefault, List<String> usersOfSpringRetry) {

  private static final int NAMES_SHOWN = 8;

  String text() {
    var text = new StringBuilder("From spring-retry to Retry\n");
    section(text, "Converted", converted());
    section(text, "Left on spring-retry", left());
    section(text, "Never worked, so the annotation is removed", neverWorked());
    if (!plan.sites().isEmpty()) {
      section(text, "Differences that remain", differences());
      section(text, "Protections to turn on next, one entry at a time", protections());
    }
    return text.toString();
  }

  private static void section(StringBuilder text, String title, List<String> items) {
    if (!items.isEmpty()) {
      text.append('\n').append(title).append(":\n");
      items.forEach(item -> text.append("  - ").append(item).append('\n'));
    }
  }

  private List<String> converted() {
    return plan.policies().isEmpty()
        ? List.of("Nothing.")
        : plan.policies().stream()
            .map(
                named ->
                    "%s now %s the strategy \"%s\"%s."
                        .formatted(
                            names(named.sites().stream().map(RetrySite::name)),
                            named.sites().size() == 1 ? "uses" : "use",
                            named.name(),
                            named.policy().needsBeans() ? ", with a generated bean" : ""))
            .toList();
  }

  private List<String> left() {
    Map<String, List<String>> byReason = new LinkedHashMap<>();
    plan.left()
        .forEach(
            (family, reason) ->
                byReason.computeIfAbsent(reason, key -> new ArrayList<>()).add(family.names()));
    List<String> items = new ArrayList<>();
    byReason.forEach(
        (reason, classes) -> items.add(names(classes.stream()) + ", because " + reason + "."));
    add(
        items,
        "%s, because the recipe converts only Java that OpenRewrite can parse.",
        files(file -> !(file instanceof JavaFile)));
    add(
        items,
        "The RetryTemplate in %s. The bean Retries can replace one that only your own code calls.",
        files(file -> file.mentions("RetryTemplate")));
    add(items, "The dependency, for %s.", usersOfSpringRetry);
    return items;
  }

  private List<String> files(Predicate<CodeFile> test) {
    return project
        .code()
        .filter(file -> file.matches(SpringRetry.ANY_CLASS))
        .filter(test)
        .map(CodeFile::fileName)
        .toList();
  }

  private List<String> neverWorked() {
    List<String> items = new ArrayList<>();
    for (Conversion conversion : plan.conversions()) {
      conversion
          .unreachable()
          .forEach(
              (method, modifier) ->
                  items.add(
                      method.fullName() + " is " + modifier + ", so no proxy ever retried it."));
      List<DeclaredMethod> called =
          conversion.sites().stream()
              .map(RetrySite::fallback)
              .filter(Objects::nonNull)
              .flatMap(fallback -> fallback.branches().stream())
              .map(RecoveryChoice.Branch::recovery)
              .filter(Objects::nonNull)
              .map(recovery -> recovery.method())
              .toList();
      conversion.family().methodsWith(SpringRetry.RECOVER).stream()
          .filter(
              recover ->
                  called.stream()
                      .noneMatch(one -> one.overrides(recover) || recover.overrides(one)))
          .forEach(
              recover ->
                  items.add(
                      "The @Recover method " + recover.fullName() + " fits no retried method."));
    }
    return items;
  }

  private List<String> differences() {
    List<String> items = new ArrayList<>();
    items.add(
        "A failure with an Error or an InterruptedException among its causes is neither retried nor recovered. An interrupted wait throws RetryCancelledException.");
    add(
        items,
        "Where no recovery method fits, the caller of %s gets the failure itself and not ExhaustedRetryException.",
        plan.conversions().stream()
            .filter(one -> !one.throwsExhausted())
            .flatMap(one -> one.sites().stream())
            .filter(RetrySite::hasGaps)
            .map(RetrySite::name)
            .toList());
    if (plan.sites().stream().anyMatch(RetrySite::isTransactional)) {
      items.add(
          "A database failure inside the caller's transaction is not retried, since that transaction can no longer commit.");
    }
    if (plan.sites().stream().anyMatch(site -> site.policy().listeners() != null)) {
      items.add(
          "Your spring-retry listeners hear \"open\" only after the first attempt, and \"close\" has no last failure after a success.");
    }
    items.add(
        "Retries are also on in test slices, and wherever else auto-configuration runs without @EnableRetry.");
    items.add(
        "The entries hold copies of the values of Java constants. A deployment that replaces the settings file needs the entries too.");
    add(
        items,
        "Placeholders are resolved at start-up, so these got a default for the profiles that lack them: %s.",
        keysWithNewDefault);
    add(
        items,
        "Retry is tested on Spring Boot 3.5 and 4, and this project uses %s.",
        project.modules().stream()
            .flatMap(module -> Starter.untestedBootOf(module).stream())
            .toList());
    return items;
  }

  private List<String> protections() {
    List<String> items = new ArrayList<>();
    items.add(
        "Remove \"built-in-rules: false\", so that a 404 or a violated constraint is not tried again, and Retry-After is obeyed.");
    items.add(
        "Add \"budget: 10%\", so that retries do not multiply the load in an outage. Then add \"attempt-timeout\" and \"circuit-breaker\".");
    items.add(
        "Use \"type: exponential\" without \"jitter: none\", so that callers who failed together do not retry together.");
    add(
        items,
        "Change \"after-commit: retry\" to \"stop\" unless it is safe to repeat a committed transaction of %s.",
        sites(RetrySite::isTransactional));
    return items;
  }

  private List<String> sites(Predicate<RetrySite> test) {
    return plan.sites().stream().filter(test).map(RetrySite::name).toList();
  }

  private static void add(List<String> items, String sentence, Collection<String> names) {
    if (!names.isEmpty()) {
      items.add(sentence.replace("%s", names(names.stream())));
    }
  }

  private static String names(Stream<String> names) {
    List<String> all = names.distinct().toList();
    return all.size() <= NAMES_SHOWN
        ? String.join(", ", all)
        : String.join(", ", all.subList(0, NAMES_SHOWN))
            + " and "
            + (all.size() - NAMES_SHOWN)
            + " more";
  }
}
