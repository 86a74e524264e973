package dev.retry.migrate.project;

import dev.retry.migrate.source.PomFile;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openrewrite.maven.tree.MavenResolutionResult;
import org.openrewrite.maven.tree.ResolvedDependency;
import org.openrewrite.maven.tree.Scope;

/** A Maven module, or a Gradle project, which has neither a POM nor known dependencies. */
public final class BuildModule {

  private final String directory;
  private final @Nullable PomFile pom;
  private final @Nullable MavenResolutionResult resolution;

  BuildModule(String directory, @Nullable PomFile pom, @Nullable MavenResolutionResult resolution) {
    this.directory = directory;
    this.pom = pom;
    this.resolution = resolution;
  }

  /** Returns the directory with a slash at its end, or an empty text for the root. */
  public String directory() {
    return directory;
  }

  public Optional<PomFile> pom() {
    return Optional.ofNullable(pom);
  }

  public Optional<MavenResolutionResult> resolution() {
    return Optional.ofNullable(resolution);
  }

  /** Returns the direct and indirect dependencies of the main code or of the tests. */
  public Stream<ResolvedDependency> dependencies(boolean ofTests) {
    List<Scope> scopes =
        ofTests ? List.of(Scope.Test) : List.of(Scope.Compile, Scope.Runtime, Scope.Provided);
    return resolution().stream()
        .flatMap(
            maven ->
                scopes.stream()
                    .flatMap(
                        scope -> maven.getDependencies().getOrDefault(scope, List.of()).stream()));
  }

  public Optional<String> versionOf(String artifactId) {
    return dependencies(true)
        .filter(dependency -> dependency.getArtifactId().equals(artifactId))
        .map(ResolvedDependency::getVersion)
        .findFirst();
  }

  boolean dependsOn(BuildModule other, boolean inTests) {
    MavenResolutionResult theirs = other.resolution;
    return theirs != null
        && dependencies(inTests)
            .anyMatch(
                dependency ->
                    dependency.getArtifactId().equals(theirs.getPom().getArtifactId())
                        && dependency.getGroupId().equals(theirs.getPom().getGroupId()));
  }

  /** Whether the other module's POM is this one's, or one of its ancestors. */
  public boolean inheritsFrom(BuildModule other) {
    MavenResolutionResult theirs = other.resolution;
    for (MavenResolutionResult next = resolution;
        next != null && theirs != null;
        next = next.getParent()) {
      if (next.getPom().getArtifactId().equals(theirs.getPom().getArtifactId())) {
        return true;
      }
    }
    return false;
  }
}
