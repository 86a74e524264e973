package dev.retry.migrate.write;

import dev.retry.migrate.plan.SpringRetry;
import dev.retry.migrate.project.BuildModule;
import dev.retry.migrate.project.Project;
import dev.retry.migrate.project.SourceSet;
import dev.retry.migrate.source.CodeFile;
import dev.retry.migrate.source.PomFile;
import dev.retry.migrate.source.SettingsFile;
import dev.retry.migrate.source.TextFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Adds the starter to the POMs, and removes spring-retry. It runs after all other edits. */
public final class DependencyWriter {

  /** These switch their own retries on when they find spring-retry, without depending on it. */
  private static final List<String> OPTIONAL_USERS =
      List.of(
          "spring-cloud-loadbalancer",
          "spring-cloud-config-client",
          "spring-cloud-consul-core",
          "spring-cloud-vault-config",
          "spring-cloud-kubernetes-commons");

  private final Project project;

  public DependencyWriter(Project project) {
    this.project = project;
  }

  public void addStarter(Set<SourceSet> users) {
    for (SourceSet user : users) {
      boolean mainHasIt =
          user.isTest()
              && users.stream()
                  .anyMatch(other -> !other.isTest() && other.module() == user.module());
      if (mainHasIt
          || user.module()
              .dependencies(user.isTest())
              .anyMatch(one -> one.getArtifactId().equals(Starter.ARTIFACT))) {
        continue;
      }
      List<String> elements = new ArrayList<>();
      elements.add("<groupId>" + Starter.GROUP + "</groupId>");
      elements.add("<artifactId>" + Starter.ARTIFACT + "</artifactId>");
      elements.add("<version>" + Starter.VERSION + "</version>");
      if (user.isTest()) {
        elements.add("<scope>test</scope>");
      }
      user.module().pom().ifPresent(pom -> pom.addDependency(elements, SpringRetry.ARTIFACT));
    }
  }

  /** Returns what still needs spring-retry: the names of files, and of other libraries. */
  public List<String> removeSpringRetry(boolean hasConverted) {
    Map<String, BuildModule> needs = new LinkedHashMap<>();
    project
        .sourceFiles()
        .filter(DependencyWriter::namesSpringRetry)
        .forEach(file -> needs.put(file.path(), project.homeOf(file).module()));
    for (BuildModule module : project.modules()) {
      OPTIONAL_USERS.stream()
          .filter(
              library ->
                  module.versionOf(library).isPresent()
                      && module.versionOf(SpringRetry.ARTIFACT).isPresent())
          .forEach(library -> needs.put(module.directory() + library, module));
    }
    List<PomFile> poms =
        project.modules().stream().flatMap(module -> module.pom().stream()).toList();
    for (BuildModule module : project.modules()) {
      if (hasConverted
          && needs.values().stream().noneMatch(needy -> getsDependenciesFrom(needy, module))) {
        module
            .pom()
            .filter(pom -> pom.declares(SpringRetry.ARTIFACT))
            .ifPresent(pom -> pom.removeDependency(SpringRetry.ARTIFACT, poms));
      }
    }
    return needs.keySet().stream().map(path -> path.replaceFirst(".*/", "")).distinct().toList();
  }

  private static boolean namesSpringRetry(TextFile file) {
    String text = file.editedText();
    if (file.fileName().endsWith(".xml")) {
      // The settings of a logger name packages of the library without needing it.
      return !file.fileName().startsWith("log") && SpringRetry.ANY_CLASS.matcher(text).find();
    }
    return !(file instanceof SettingsFile)
        && SpringRetry.ANY_CLASS.matcher(CodeFile.withoutComments(text)).find();
  }

  /** Whether one module gets the other's dependencies, or runs in an application that does. */
  private boolean getsDependenciesFrom(BuildModule needy, BuildModule declarer) {
    return project.sourceSets().stream()
        .filter(set -> set.classPath().stream().anyMatch(seen -> seen.module() == needy))
        .flatMap(set -> set.classPath().stream())
        .anyMatch(seen -> seen.module().inheritsFrom(declarer));
  }
}
