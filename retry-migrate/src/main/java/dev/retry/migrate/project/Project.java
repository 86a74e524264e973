package dev.retry.migrate.project;

import dev.retry.migrate.source.CodeFile;
import dev.retry.migrate.source.DeclaredType;
import dev.retry.migrate.source.JavaFile;
import dev.retry.migrate.source.PomFile;
import dev.retry.migrate.source.SettingsFile;
import dev.retry.migrate.source.TextFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.openrewrite.SourceFile;
import org.openrewrite.java.marker.JavaSourceSet;
import org.openrewrite.java.tree.J;
import org.openrewrite.maven.tree.MavenResolutionResult;

/** All files of the build that can concern retries, sorted into modules and source sets. */
public final class Project {

  private final List<BuildModule> modules = new ArrayList<>();
  private final List<SourceSet> sourceSets = new ArrayList<>();
  private final Map<String, TextFile> files = new LinkedHashMap<>();
  private final Map<TextFile, SourceSet> homes = new HashMap<>();
  private final List<TextFile> created = new ArrayList<>();
  private final List<DeclaredType> types;

  public Project(List<SourceFile> sources) {
    List<SourceFile> sorted =
        sources.stream().sorted(Comparator.comparing(Project::pathOf)).toList();
    sorted.forEach(this::readModule);
    for (BuildModule module : modules) {
      sourceSets.add(new SourceSet(module, false));
      sourceSets.add(new SourceSet(module, true));
    }
    sorted.forEach(this::readFile);
    sourceSets.forEach(this::fillClassPath);
    types = javaFiles().flatMap(file -> file.types().stream()).toList();
  }

  public static String pathOf(SourceFile source) {
    return source.getSourcePath().toString().replace('\\', '/');
  }

  private void readModule(SourceFile source) {
    String path = pathOf(source);
    String directory = path.substring(0, path.lastIndexOf('/') + 1);
    Optional<MavenResolutionResult> maven =
        source.getMarkers().findFirst(MavenResolutionResult.class);
    if (maven.isPresent()) {
      var pom = new PomFile(path, source.printAll());
      files.put(path, pom);
      modules.removeIf(module -> module.directory().equals(directory));
      modules.add(new BuildModule(directory, pom, maven.get()));
    } else if (path.matches("(.*/)?build\\.gradle(\\.kts)?")
        && modules.stream().noneMatch(module -> module.directory().equals(directory))) {
      modules.add(new BuildModule(directory, null, null));
    }
  }

  private void readFile(SourceFile source) {
    String path = pathOf(source);
    Optional<JavaSourceSet> marker = source.getMarkers().findFirst(JavaSourceSet.class);
    boolean isTest = marker.map(set -> !set.getName().equals("main")).orElse(false);
    Optional<SourceSet> home =
        sourceSets.stream()
            .filter(set -> set.isTest() == isTest && path.startsWith(set.module().directory()))
            .max(Comparator.comparingInt(set -> set.module().directory().length()));
    if (home.isEmpty() || files.containsKey(path)) {
      return;
    }
    TextFile file;
    if (marker.isEmpty()) {
      if (!path.endsWith(".gitignore")) {
        return;
      }
      file = new TextFile(path, source.printAll());
    } else if (path.matches(".*\\.(java|kt|groovy)")) {
      CodeFile code =
          source instanceof J.CompilationUnit java
              ? new JavaFile(path, java)
              : new CodeFile(path, source.printAll());
      home.get().add(code);
      file = code;
    } else if (path.matches(".*\\.(ya?ml|properties)")) {
      SettingsFile settings = SettingsFile.of(path, source.printAll());
      home.get().settings.add(settings);
      file = settings;
    } else if (path.endsWith(".xml")) {
      file = new TextFile(path, source.printAll());
    } else {
      return;
    }
    files.put(path, file);
    homes.put(file, home.get());
  }

  private void fillClassPath(SourceSet set) {
    set.classPath.add(set);
    for (SourceSet other : sourceSets) {
      if (set.isTest() && !other.isTest() && other.module() == set.module()) {
        set.classPath.add(other);
      }
    }
    for (SourceSet other : sourceSets) {
      // A Gradle project is taken to use every project of the build that is no application.
      boolean isUsed =
          set.module().pom().isPresent()
              ? set.module().dependsOn(other.module(), set.isTest())
              : !other.isApplication() && set.classPath.stream().anyMatch(SourceSet::isApplication);
      if (isUsed && !other.isTest() && !set.sees(other)) {
        set.classPath.add(other);
      }
    }
  }

  public List<BuildModule> modules() {
    return modules;
  }

  public List<SourceSet> sourceSets() {
    return sourceSets;
  }

  public SourceSet homeOf(TextFile file) {
    return Objects.requireNonNull(homes.get(file), file.path());
  }

  /** Returns the files that belong to a source set, which are all but the POMs. */
  public Stream<TextFile> sourceFiles() {
    return Stream.concat(files.values().stream(), created.stream()).filter(homes::containsKey);
  }

  public Stream<CodeFile> code() {
    return sourceSets.stream().flatMap(set -> set.code().stream());
  }

  public Stream<JavaFile> javaFiles() {
    return code().filter(JavaFile.class::isInstance).map(JavaFile.class::cast);
  }

  public List<DeclaredType> types() {
    return types;
  }

  /** Returns the type and all of its subtypes in the project. */
  public List<DeclaredType> subtypesOf(DeclaredType type) {
    SourceSet home = homeOf(type.file());
    return types.stream()
        .filter(other -> homeOf(other.file()).sees(home) && other.isA(type))
        .toList();
  }

  /** Whether some application or test has both source sets on its class path. */
  public boolean runTogether(SourceSet one, SourceSet other) {
    return sourceSets.stream().anyMatch(set -> set.sees(one) && set.sees(other));
  }

  public Optional<TextFile> file(String path) {
    return Optional.ofNullable(files.get(path));
  }

  /** Adds an empty settings file, which counts as a part of its source set from now on. */
  public SettingsFile createSettings(SourceSet home, String name) {
    SettingsFile file = SettingsFile.of(home.directory() + "resources/" + name, "");
    home.settings.add(file);
    create(home, file);
    return file;
  }

  public void create(SourceSet home, TextFile file) {
    homes.put(file, home);
    created.add(file);
  }

  public List<TextFile> createdFiles() {
    return created;
  }
}
