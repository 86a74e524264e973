package dev.retry.migrate.write;

import dev.retry.migrate.plan.Placeholder;
import dev.retry.migrate.plan.Plan;
import dev.retry.migrate.plan.Plan.NamedPolicy;
import dev.retry.migrate.plan.RetrySite;
import dev.retry.migrate.plan.SpringRetry;
import dev.retry.migrate.project.OwnSettings;
import dev.retry.migrate.project.Project;
import dev.retry.migrate.project.SourceSet;
import dev.retry.migrate.source.Attributes;
import dev.retry.migrate.source.CodeFile;
import dev.retry.migrate.source.SettingsFile;
import dev.retry.migrate.source.SettingsFile.Document;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.openrewrite.java.tree.JavaType;

/**
 * Puts the entries into a file that each application reads, and one that each module's tests read.
 */
public final class SettingsWriter {

  private static final List<String> NEW_FILE_NAMES =
      List.of(
          "application.yml",
          "application.properties",
          "config/application.yml",
          "config/application.properties");

  private final Project project;
  private final Plan plan;
  private final Map<SettingsFile, Set<NamedPolicy>> entries = new LinkedHashMap<>();
  private final List<SourceSet> readers = new ArrayList<>();

  /** The files that some test reads without any other, each with the source set of that test. */
  private final Map<SettingsFile, SourceSet> soleReaders = new LinkedHashMap<>();

  private final Set<String> keysWithNewDefault = new LinkedHashSet<>();

  public SettingsWriter(Project project, Plan plan) {
    this.project = project;
    this.plan = plan;
  }

  /** Returns the keys of the placeholders that had to be given a default. */
  public Set<String> write() {
    project.sourceSets().stream().filter(SourceSet::isApplication).forEach(this::place);
    project.sourceSets().stream().filter(SettingsWriter::hasSpringTests).forEach(this::place);
    readers.forEach(this::placeInOwnFiles);
    entries.forEach(this::add);
    return keysWithNewDefault;
  }

  private static boolean hasSpringTests(SourceSet set) {
    return set.isTest()
        && set.code().stream()
            .anyMatch(
                file ->
                    file.code().contains("org.springframework.boot.")
                        || file.code().contains("org.springframework.test.context."));
  }

  /** A test that names its own settings file reads no other. */
  private void placeInOwnFiles(SourceSet reader) {
    List<NamedPolicy> policies = plan.policiesFor(project, reader);
    if (policies.isEmpty()) {
      return;
    }
    for (CodeFile code : reader.code()) {
      for (SettingsFile file : OwnSettings.of(code, reader).files()) {
        entries.computeIfAbsent(file, key -> new LinkedHashSet<>()).addAll(policies);
        soleReaders.putIfAbsent(file, reader);
      }
    }
  }

  private void place(SourceSet reader) {
    readers.add(reader);
    List<NamedPolicy> missing = new ArrayList<>(plan.policiesFor(project, reader));
    reader
        .visibleSettings()
        .values()
        .forEach(file -> missing.removeAll(entries.getOrDefault(file, Set.of())));
    if (missing.isEmpty()) {
      return;
    }
    SettingsFile file =
        reader.visibleSettings().values().stream()
            .filter(own -> reader.settings().contains(own) && own.canBeExtended())
            .max(Comparator.comparingInt(own -> own.text().length()))
            .orElseGet(() -> project.createSettings(reader, freeFileName(reader)));
    entries.computeIfAbsent(file, key -> new LinkedHashSet<>()).addAll(missing);
  }

  /**
   * A new file must hide no other, and must not be one that Git ignores and the recipe cannot see.
   */
  private String freeFileName(SourceSet reader) {
    List<String> ignored =
        project
            .sourceFiles()
            .filter(file -> file.fileName().equals(".gitignore"))
            .flatMap(file -> file.text().lines())
            .toList();
    List<String> free =
        NEW_FILE_NAMES.stream()
            .filter(name -> !reader.visibleSettings().containsKey(name))
            .filter(
                name ->
                    reader.classPath().stream()
                        .noneMatch(set -> existsOnDisk(set.directory() + "resources/" + name)))
            .toList();
    boolean usesProperties =
        reader.classPath().stream()
            .flatMap(set -> set.settings().stream())
            .anyMatch(file -> file.fileName().matches("application.*\\.properties"));
    return free.stream()
        .min(
            Comparator.<String, Boolean>comparing(
                    name ->
                        ignored.stream()
                            .anyMatch(line -> line.strip().endsWith(name.replace("config/", ""))))
                .thenComparing(name -> name.startsWith("config/"))
                .thenComparing(name -> name.endsWith(".properties") != usesProperties))
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "No settings file in "
                        + reader.directory()
                        + " can be read and extended. Correct its application.yml."));
  }

  /** Paths start at the root of the repository, which is the build's directory or one above it. */
  private static boolean existsOnDisk(String path) {
    Path build =
        Path.of(System.getProperty("maven.multiModuleProjectDirectory", "")).toAbsolutePath();
    return Stream.iterate(build, Objects::nonNull, Path::getParent)
        .anyMatch(directory -> Files.exists(directory.resolve(path)));
  }

  private void add(SettingsFile file, Set<NamedPolicy> policies) {
    List<SourceSet> readersOfFile =
        readers.stream().filter(set -> set.visibleSettings().containsValue(file)).toList();
    List<List<Document>> views = new ArrayList<>();
    readersOfFile.forEach(reader -> views.add(documentsOf(reader).toList()));
    if (soleReaders.containsKey(file)) {
      views.add(file.documents().stream().filter(one -> !one.isConditional()).toList());
    }
    SourceSet home =
        readersOfFile.isEmpty()
            ? Objects.requireNonNull(soleReaders.get(file))
            : readersOfFile.get(0);
    Map<String, String> settings = new LinkedHashMap<>();
    adviceOrder(home).ifPresent(order -> settings.put("retry.advice-order", order));
    for (NamedPolicy named : policies) {
      String entry = "retry.strategies." + named.name() + ".";
      named
          .policy()
          .keys()
          .forEach((key, value) -> settings.put(entry + key, resolvable(value, views, home)));
      settings.put(entry + "rethrow-last", "true");
      settings.put(entry + "built-in-rules", "false");
      if (named.sites().stream().anyMatch(RetrySite::isTransactional)) {
        settings.put(entry + "after-commit", "retry");
      }
    }
    file.add(settings);
  }

  private Optional<String> adviceOrder(SourceSet reader) {
    if (documentsOf(reader).anyMatch(document -> document.get("retry.advice-order").isPresent())) {
      return Optional.empty();
    }
    return project.types().stream()
        .filter(type -> reader.sees(project.homeOf(type.file())))
        .flatMap(type -> Stream.<JavaType.FullyQualified>ofNullable(type.type()))
        .flatMap(type -> Attributes.find(type.getAnnotations(), SpringRetry.ENABLE_RETRY).stream())
        .filter(enabler -> enabler.has("order"))
        .map(enabler -> enabler.text("order"))
        .findFirst();
  }

  /**
   * spring-retry resolves a placeholder at the first call, and Retry at start-up. So a key that
   * only some profiles or tests define needs a default, or all the others would no longer start.
   */
  private String resolvable(String value, List<List<Document>> views, SourceSet home) {
    Placeholder placeholder = Placeholder.parse(value).orElse(null);
    if (placeholder == null
        || views.stream()
            .allMatch(
                view ->
                    placeholder.valueIn(view).filter(found -> !found.contains("${")).isPresent())) {
      return value;
    }
    keysWithNewDefault.add(placeholder.key());
    String known =
        placeholder
            .valueIn(Placeholder.documentsAround(project, home))
            .filter(found -> !found.contains("${"))
            .orElse("");
    return "${" + placeholder.key() + ":" + known + "}";
  }

  private static Stream<Document> documentsOf(SourceSet reader) {
    return reader.visibleSettings().values().stream()
        .flatMap(file -> file.documents().stream())
        .filter(document -> !document.isConditional());
  }
}
