package dev.retry.migrate;

import dev.retry.migrate.plan.Plan;
import dev.retry.migrate.project.BuildModule;
import dev.retry.migrate.project.Project;
import dev.retry.migrate.project.SourceSet;
import dev.retry.migrate.write.BeanWriter;
import dev.retry.migrate.write.ClassWriter;
import dev.retry.migrate.write.ContextWriter;
import dev.retry.migrate.write.DependencyWriter;
import dev.retry.migrate.write.SettingsWriter;
import dev.retry.migrate.write.Starter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.openrewrite.ExecutionContext;
import org.openrewrite.SourceFile;
import org.openrewrite.java.marker.JavaSourceSet;

/** One run over a whole project: the edited files in memory, and the report on them. */
record Migration(Project project, String report) {

  /** Throws an {@link IllegalStateException} if the project cannot be migrated at all. */
  static Migration of(List<SourceFile> sources, ExecutionContext context) {
    var project = new Project(sources);
    if (project.modules().isEmpty()) {
      throw new IllegalStateException(
          "OpenRewrite has read no pom.xml and no build.gradle, so the recipe cannot tell the modules apart.");
    }
    Plan plan = Plan.of(project);
    Set<SourceSet> usersOfStarter = new LinkedHashSet<>();
    plan.sites().forEach(site -> usersOfStarter.add(project.homeOf(site.owner().file())));
    usersOfStarter.stream()
        .map(SourceSet::module)
        .distinct()
        .forEach(module -> requireStarter(module, sources, context));

    new ClassWriter(project, plan).write();
    Map<SourceSet, String> beanClasses = new BeanWriter(project, plan).write();
    usersOfStarter.addAll(new ContextWriter(project, plan, beanClasses).write());
    Set<String> keysWithNewDefault = new SettingsWriter(project, plan).write();
    var dependencies = new DependencyWriter(project);
    dependencies.addStarter(usersOfStarter);
    List<String> usersOfSpringRetry = dependencies.removeSpringRetry(!plan.conversions().isEmpty());
    return new Migration(
        project, new Report(project, plan, keysWithNewDefault, usersOfSpringRetry).text());
  }

  private static void requireStarter(
      BuildModule module, List<SourceFile> sources, ExecutionContext context) {
    if (module.pom().isPresent()) {
      Starter.requireUsableIn(module, context);
      return;
    }
    boolean isOnClassPath =
        sources.stream()
            .filter(source -> Project.pathOf(source).startsWith(module.directory() + "src/"))
            .flatMap(source -> source.getMarkers().findFirst(JavaSourceSet.class).stream())
            .limit(1)
            .flatMap(set -> set.getClasspath().stream())
            .anyMatch(type -> type.getFullyQualifiedName().equals("dev.retry.spring.Retryable"));
    if (!isOnClassPath) {
      throw new IllegalStateException(
          "The recipe does not edit Gradle builds. Add implementation(\"%s\") to %sbuild.gradle, and run it again."
              .formatted(Starter.COORDINATES, module.directory()));
    }
  }
}
