package dev.retry.migrate.write;

import dev.retry.migrate.plan.OldPolicy;
import dev.retry.migrate.plan.Plan;
import dev.retry.migrate.plan.Plan.NamedPolicy;
import dev.retry.migrate.project.Project;
import dev.retry.migrate.project.SourceSet;
import dev.retry.migrate.source.CodeFile;
import dev.retry.migrate.source.JavaFile;
import dev.retry.migrate.source.TextFile;
import dev.retry.migrate.source.TypeRelations;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes one configuration class for each source set whose policies need more than keys. */
public final class BeanWriter {

  private final Project project;
  private final Plan plan;

  public BeanWriter(Project project, Plan plan) {
    this.project = project;
    this.plan = plan;
  }

  /** Returns the full name of the new class of each source set that got one. */
  public Map<SourceSet, String> write() {
    Map<SourceSet, List<NamedPolicy>> byHome =
        plan.policies().stream()
            .filter(named -> named.policy().needsBeans())
            .collect(
                Collectors.groupingBy(
                    named -> project.homeOf(firstFile(named)),
                    LinkedHashMap::new,
                    Collectors.toList()));
    Map<SourceSet, String> classes = new LinkedHashMap<>();
    byHome.forEach(
        (home, policies) -> {
          JavaFile neighbour = firstFile(policies.get(0));
          String name = freeName(home);
          var file = new TextFile(neighbour.path().replaceFirst("[^/]+$", name + ".java"), "");
          String unit = neighbour.indentUnit();
          String source =
              Pattern.compile("(?m)^(?:  )+")
                  .matcher(source(neighbour.packageName(), name, policies))
                  .replaceAll(indent -> unit.repeat(indent.group().length() / 2));
          file.insert(0, source);
          project.create(home, file);
          classes.put(
              home,
              (neighbour.packageName().isEmpty() ? "" : neighbour.packageName() + ".") + name);
        });
    return classes;
  }

  private static JavaFile firstFile(NamedPolicy named) {
    return named.sites().get(0).owner().file();
  }

  /**
   * Two classes with one simple name would have the same bean name in an application that has both.
   */
  private String freeName(SourceSet home) {
    for (int number = 1; ; number++) {
      String name = "RetryStrategies" + (number == 1 ? "" : number);
      if (project
          .sourceFiles()
          .noneMatch(
              file ->
                  file.fileName().startsWith(name + ".")
                      && project.runTogether(project.homeOf(file), home))) {
        return name;
      }
    }
  }

  private static String source(String packageName, String name, List<NamedPolicy> policies) {
    var imports = new TreeSet<String>();
    List<String> members = new ArrayList<>();
    for (NamedPolicy named : policies) {
      String code = named.policy().strategyCode();
      OldPolicy.Rule rule = named.policy().rule();
      if (code != null) {
        members.add(
            "@Bean(\"%s\")\nStrategy %sWaits() {\n  return %s;\n}\n"
                .formatted(named.name(), javaName(named), code.replace("\n", "\n      ")));
      }
      if (rule != null) {
        members.add(customizer(named, rule, imports));
      }
      List<String> listeners = named.policy().listeners();
      if (listeners != null) {
        members.add(
            "@Bean\ndev.retry.RetryListener %sEventsToSpringRetry(ListableBeanFactory factory) {\n  return forwardToSpringRetry(\"%s\", factory, List.of(%s));\n}\n"
                .formatted(
                    javaName(named),
                    named.name(),
                    listeners.stream()
                        .map(bean -> '"' + bean + '"')
                        .collect(Collectors.joining(", "))));
      }
    }
    String beans = String.join("", members);
    GeneratedMethods.METHODS.stream()
        .filter(
            method -> beans.contains(method.replaceFirst("(?s).*?private .*? (\\w+\\().*", "$1")))
        .forEach(members::add);
    if (beans.contains("evaluate(")) {
      members.add(
          0,
          "private final ConfigurableBeanFactory beans;\n\n%s(ConfigurableBeanFactory beans) {\n  this.beans = beans;\n}\n"
              .formatted(name));
    }
    String body =
        "/** What the retry strategies need beyond the keys of their entries. */\n"
            + "@Configuration(proxyBeanMethods = false)\npublic class "
            + name
            + " {\n\n"
            + String.join("\n", members).replaceAll("(?m)^(?=.)", "  ")
            + "}\n";
    var code = new CodeFile(name, body);
    GeneratedMethods.IMPORTS.stream()
        .filter(type -> code.mentions(TypeRelations.simpleName(type)))
        .forEach(imports::add);
    return (packageName.isEmpty() ? "" : "package " + packageName + ";\n\n")
        + imports.stream().map(type -> "import " + type + ";\n").collect(Collectors.joining())
        + "\n"
        + body;
  }

  private static String customizer(NamedPolicy named, OldPolicy.Rule rule, Set<String> imports) {
    List<String> reasons = new ArrayList<>();
    if (!rule.retried().isEmpty()) {
      reasons.add(
          "!isRetried(\n    failure,\n    %s,\n    %s)"
              .formatted(classes(rule.retried(), imports), classes(rule.notRetried(), imports)));
    }
    if (rule.condition() != null) {
      reasons.add("!Boolean.TRUE.equals(\n    " + rule.condition() + ")");
    }
    return """
        @Bean
        RetryCustomizer %sRetryRule() {
          return (name, builder) -> {
            if (name.equals("%s")) {
              builder.doNotRetryIf(
                  failure ->
                      %s);
            }
          };
        }
        """
        .formatted(
            javaName(named),
            named.name(),
            String.join("\n|| ", reasons).replace("\n", "\n" + " ".repeat(14)));
  }

  private static String classes(List<String> names, Set<String> imports) {
    List<String> literals = new ArrayList<>();
    for (String name : names) {
      String simpleName = TypeRelations.simpleName(name);
      boolean clashes =
          imports.stream()
              .anyMatch(other -> !other.equals(name) && other.endsWith("." + simpleName));
      if (!clashes && name.contains(".") && !name.equals("java.lang." + simpleName)) {
        imports.add(name);
      }
      literals.add((clashes ? name : simpleName) + ".class");
    }
    return "List.of(" + String.join(", ", literals) + ")";
  }

  private static String javaName(NamedPolicy named) {
    String name = Character.isDigit(named.name().charAt(0)) ? "with-" + named.name() : named.name();
    return Pattern.compile("-(.)")
        .matcher(name)
        .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
  }
}
