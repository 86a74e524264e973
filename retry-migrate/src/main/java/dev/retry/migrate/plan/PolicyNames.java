package dev.retry.migrate.plan;

import dev.retry.migrate.plan.Plan.NamedPolicy;
import dev.retry.migrate.project.Project;
import dev.retry.migrate.project.SourceSet;
import dev.retry.migrate.source.DeclaredMethod;
import dev.retry.migrate.source.SettingsFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives all places with the same policy one name that says what they have in common. */
final class PolicyNames {

  /** Beans are declared in one source set, so a policy that needs them is shared only there. */
  private record Group(String label, OldPolicy policy, @Nullable SourceSet homeOfBeans) {}

  private static final Set<String> EMPTY_WORDS =
      Set.of(
          "impl",
          "service",
          "default",
          "retry",
          "retryable",
          "retries",
          "with",
          "app",
          "spring",
          "get",
          "max",
          "backoff",
          "config");
  private static final Pattern USED_NAME =
      Pattern.compile("@Retryable\\(\\s*(?:(?:value|strategy) = )?\"([^\"]+)\"");

  private final Project project;
  private final Set<String> taken = new HashSet<>(Set.of("default"));

  PolicyNames(Project project) {
    this.project = project;
    project.sourceSets().stream()
        .flatMap(set -> set.settings().stream())
        .flatMap(file -> file.documents().stream())
        .flatMap(document -> document.values().keySet().stream())
        .filter(key -> key.startsWith("retry.strategies."))
        .forEach(key -> taken.add(SettingsFile.canonical(key.split("\\.", -1)[2])));
    project
        .code()
        .flatMap(file -> USED_NAME.matcher(file.code()).results())
        .forEach(use -> taken.add(SettingsFile.canonical(use.group(1))));
  }

  List<NamedPolicy> assign(List<RetrySite> sites) {
    Map<Group, List<RetrySite>> groups = new LinkedHashMap<>();
    for (RetrySite site : sites) {
      SourceSet home = site.policy().needsBeans() ? project.homeOf(site.owner().file()) : null;
      groups
          .computeIfAbsent(new Group(site.label(), site.policy(), home), key -> new ArrayList<>())
          .add(site);
    }
    List<NamedPolicy> named = new ArrayList<>();
    groups.forEach(
        (group, users) -> {
          boolean isOnlyPolicyOfClass =
              sites.stream()
                  .filter(site -> site.owner().equals(users.get(0).owner()))
                  .allMatch(users::contains);
          named.add(
              new NamedPolicy(
                  unique(propose(group, users, isOnlyPolicyOfClass), group.policy()),
                  group.policy(),
                  users));
        });
    return named;
  }

  private static List<String> propose(
      Group group, List<RetrySite> users, boolean isOnlyPolicyOfClass) {
    if (!words(group.label()).isEmpty()) {
      return words(group.label());
    }
    List<String> ofMethods =
        shared(
            users.stream()
                .map(RetrySite::method)
                .map(method -> method == null ? "" : method.name()));
    if (users.stream().map(RetrySite::owner).distinct().count() == 1) {
      List<String> name =
          new ArrayList<>(words(users.get(0).owner().name().replaceFirst("Impl$", "")));
      if (!isOnlyPolicyOfClass) {
        DeclaredMethod only = users.size() == 1 ? users.get(0).method() : null;
        name.addAll(
            only != null
                ? words(only.name())
                : ofMethods.isEmpty() ? description(group.policy()) : ofMethods);
      }
      return name;
    }
    Stream<String> keys =
        group.policy().keys().values().stream()
            .map(Placeholder::parse)
            .flatMap(Optional::stream)
            .map(one -> one.key().replaceFirst("\\.?[^.]*$", ""));
    return Stream.of(
            shared(keys), shared(users.stream().map(site -> site.owner().name())), ofMethods)
        .filter(name -> !name.isEmpty())
        .findFirst()
        .orElseGet(() -> description(group.policy()));
  }

  /** Returns a name such as "3-attempts-every-1s", for classes that have nothing else in common. */
  private static List<String> description(OldPolicy policy) {
    Map<String, String> keys = policy.keys();
    String attempts = keys.getOrDefault("max-attempts", "$");
    String delay = keys.getOrDefault("delay", "$");
    String waits = "constant".equals(keys.get("type")) ? "every" : "from";
    return words(
        (attempts.contains("$") ? "configured" : attempts)
            + " attempts "
            + (delay.contains("$") ? "" : waits + " " + delay));
  }

  private static List<String> shared(Stream<String> names) {
    List<List<String>> all = names.map(PolicyNames::words).toList();
    return all.stream()
        .limit(1)
        .flatMap(List::stream)
        .filter(
            word ->
                !EMPTY_WORDS.contains(word) && all.stream().allMatch(name -> name.contains(word)))
        .toList();
  }

  private static List<String> words(String name) {
    return Arrays.stream(
            name.split("[^\\p{Alnum}]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])"))
        .filter(word -> !word.isEmpty())
        .map(word -> word.toLowerCase(Locale.ROOT))
        .toList();
  }

  private String unique(List<String> words, OldPolicy policy) {
    String name = words.isEmpty() ? "calls" : String.join("-", words);
    // A bean with a one-word name would clash with the bean of a class of that name. A name that
    // is a number, or that YAML reads as a boolean, would not be a plain key.
    if ((policy.strategyCode() != null && words.size() <= 1)
        || name.matches("\\d+|on|off|yes|no|true|false|null")) {
      name += "-retry";
    }
    String candidate = name;
    for (int number = 2; !taken.add(SettingsFile.canonical(candidate)); number++) {
      candidate = name + "-" + number;
    }
    return candidate;
  }
}
