package dev.retry.migrate.plan;

import dev.retry.migrate.project.Project;
import dev.retry.migrate.project.SourceSet;
import dev.retry.migrate.source.AnnotationLookup;
import dev.retry.migrate.source.Attributes;
import dev.retry.migrate.source.DeclaredType;
import dev.retry.migrate.source.JavaFile;
import dev.retry.migrate.source.TypeRelations;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openrewrite.java.JavaIsoVisitor;
import org.openrewrite.java.tree.J;

/**
 * The project's beans of spring-retry's {@code RetryListener}. Those that only watch failures can
 * be told of Retry's calls by a generated bean. Any other keeps its methods on spring-retry.
 */
final class ListenerBeans {

  private static final String LISTENER = "org.springframework.retry.RetryListener";
  private static final Pattern MORE_THAN_WATCHING =
      Pattern.compile(
          "\\b(?:setExhaustedOnly|setAttribute|getParent|MethodInvocationRetry\\w+|MetricsRetryListener|StatisticsListener)\\b"
              + "|\\bgetAttribute\\((?!\\s*(?:(?:RetryContext\\.)?NAME|\"context\\.name\")\\s*\\))");
  private static final Pattern HARMLESS_IN_OPEN =
      Pattern.compile(
          "(?si)(final\\s+)?String\\s+\\w+\\s*=.*|return\\s+true|(return\\s+)?(RetryListener\\.)?super\\.open\\(.*|(log(ger)?|System\\.(out|err))\\..*");

  private final Project project;
  private final List<DeclaredType> declarers;

  ListenerBeans(Project project) {
    this.project = project;
    this.declarers = declarersOf(project, LISTENER);
  }

  /** Returns the classes that are, or have a method that makes, a bean of the given type. */
  static List<DeclaredType> declarersOf(Project project, String beanType) {
    return project.types().stream()
        .filter(
            type ->
                (TypeRelations.isA(type.type(), beanType)
                        && AnnotationLookup.isPresent(
                            type.type(), "org.springframework.stereotype.Component"))
                    || type.methods().stream()
                        .anyMatch(
                            method ->
                                method
                                        .annotation("org.springframework.context.annotation.Bean")
                                        .isPresent()
                                    && TypeRelations.isA(method.tree().getType(), beanType)))
        .toList();
  }

  /**
   * Returns null if no listener hears the method, an empty list if all do, and else their names.
   */
  @Nullable List<String> hearing(Attributes retryable, SourceSet home) {
    List<String> named = retryable.list(String.class, "listeners");
    if (named.size() == 1 && named.get(0).isBlank()) {
      return null;
    }
    List<DeclaredType> present =
        declarers.stream()
            .filter(type -> project.runTogether(project.homeOf(type.file()), home))
            .toList();
    if (present.isEmpty()) {
      if (!named.isEmpty()) {
        throw new NotConvertible(
            "the recipe cannot find the listener \""
                + named.get(0)
                + "\" among the project's beans");
      }
      return null;
    }
    for (DeclaredType declarer : present) {
      List<JavaFile> files = filesOfListeners(declarer).distinct().toList();
      files.forEach(ListenerBeans::requireOnlyWatching);
      if (files.stream().allMatch(file -> callbacksIn(file).isEmpty())) {
        refuse(declarer.file(), "has code that the recipe cannot see");
      }
    }
    return named;
  }

  private Stream<JavaFile> filesOfListeners(DeclaredType declarer) {
    Stream<DeclaredType> implementations =
        project.types().stream()
            .filter(
                type ->
                    TypeRelations.isA(type.type(), LISTENER)
                        && declarer.file().mentions(type.name()));
    return Stream.concat(Stream.of(declarer), implementations).map(DeclaredType::file);
  }

  private static void requireOnlyWatching(JavaFile file) {
    MORE_THAN_WATCHING
        .matcher(file.code())
        .results()
        .findFirst()
        .ifPresent(found -> refuse(file, "uses " + found.group().replace("(", "")));
    for (J.MethodDeclaration callback : callbacksIn(file)) {
      J.Block body = callback.getBody();
      if (body == null) {
        continue;
      }
      String code =
          file.code()
              .substring(file.start(body), file.end(body))
              .replaceAll("super\\.\\w+\\(.*?\\)", "");
      if (Pattern.compile("\\b(throw\\s|" + parameterName(callback, 1) + "\\s*[.,)])")
          .matcher(code)
          .find()) {
        refuse(file, "throws, or uses its RetryCallback");
      }
      if (callback.getSimpleName().equals("onSuccess")
          && Pattern.compile("\\b" + parameterName(callback, 2) + "\\b").matcher(code).find()) {
        refuse(file, "reads the result in its method onSuccess");
      }
      if (callback.getSimpleName().equals("open")
          && !body.getStatements().stream()
              .allMatch(statement -> HARMLESS_IN_OPEN.matcher(file.textOf(statement)).matches())) {
        refuse(file, "does more than log in its method open");
      }
    }
  }

  /** Returns the name as a regular expression. */
  private static String parameterName(J.MethodDeclaration callback, int index) {
    var parameter =
        (J.VariableDeclarations)
            callback.getParameters().get(Math.min(index, callback.getParameters().size() - 1));
    return Pattern.quote(parameter.getVariables().get(0).getSimpleName());
  }

  private static List<J.MethodDeclaration> callbacksIn(JavaFile file) {
    List<J.MethodDeclaration> callbacks = new ArrayList<>();
    new JavaIsoVisitor<List<J.MethodDeclaration>>() {
      @Override
      public J.MethodDeclaration visitMethodDeclaration(
          J.MethodDeclaration method, List<J.MethodDeclaration> found) {
        if (method.getSimpleName().matches("open|onSuccess|onError|close")
            && method.getParameters().size() > 1
            && file.textOf(method.getParameters().get(0)).contains("RetryContext")) {
          found.add(method);
        }
        return super.visitMethodDeclaration(method, found);
      }
    }.visit(file.tree(), callbacks);
    return callbacks;
  }

  private static void refuse(JavaFile file, String what) {
    throw new NotConvertible(
        "the RetryListener in %s %s, which Retry cannot imitate. Rewrite it as a dev.retry.RetryListener, and run the recipe again"
            .formatted(file.fileName(), what));
  }
}
