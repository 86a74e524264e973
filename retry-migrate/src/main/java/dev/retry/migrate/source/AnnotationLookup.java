package dev.retry.migrate.source;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openrewrite.Cursor;
import org.openrewrite.java.service.AnnotationService;
import org.openrewrite.java.tree.Expression;
import org.openrewrite.java.tree.J;
import org.openrewrite.java.tree.JavaType;

/** Finds annotations and their arguments in a tree, and adds to them. */
public final class AnnotationLookup {

  private AnnotationLookup() {}

  /** Returns the annotations of a declaration, also those that stand between its modifiers. */
  static List<J.Annotation> on(J declaration) {
    return new AnnotationService().getAllAnnotations(new Cursor(null, declaration));
  }

  static Optional<J.Annotation> find(List<J.Annotation> annotations, String className) {
    return annotations.stream()
        .filter(annotation -> TypeRelations.erasure(annotation.getType()).equals(className))
        .findFirst();
  }

  /** Whether the type has the annotation, also through another annotation or a supertype. */
  public static boolean isPresent(@Nullable JavaType type, String className) {
    return isPresent(type, className, new HashSet<>());
  }

  private static boolean isPresent(@Nullable JavaType type, String className, Set<String> seen) {
    return type instanceof JavaType.FullyQualified named
        && seen.add(named.getFullyQualifiedName())
        && (isPresent(named.getSupertype(), className, seen)
            || named.getInterfaces().stream().anyMatch(face -> isPresent(face, className, seen))
            || named.getAnnotations().stream()
                .anyMatch(
                    found ->
                        found.getFullyQualifiedName().equals(className)
                            || isPresent(found, className, seen)));
  }

  /** Returns what is written for an attribute. */
  public static Optional<Expression> argument(J.Annotation annotation, String attribute) {
    for (Expression argument : arguments(annotation)) {
      if (argument instanceof J.Assignment named) {
        if (named.getVariable() instanceof J.Identifier name
            && name.getSimpleName().equals(attribute)) {
          return Optional.of(named.getAssignment());
        }
      } else if (attribute.equals("value")) {
        return Optional.of(argument);
      }
    }
    return Optional.empty();
  }

  /** Returns the items of an array argument, which may also be one item without braces. */
  public static List<Expression> items(Expression argument) {
    return argument instanceof J.NewArray array
        ? present(array.getInitializer())
        : List.of(argument);
  }

  /** Writes a list of items as the argument of an array attribute. */
  public static String array(List<String> items) {
    return items.size() == 1 ? items.get(0) : "{" + String.join(", ", items) + "}";
  }

  /** Adds items to an array attribute, whether or not the annotation has that attribute yet. */
  public static void addItems(
      JavaFile file, J.Annotation annotation, String attribute, List<String> added) {
    Optional<Expression> existing = argument(annotation, attribute);
    List<Expression> arguments = arguments(annotation);
    if (existing.isPresent()) {
      Stream<String> written = items(existing.get()).stream().map(file::textOf);
      file.replace(existing.get(), array(Stream.concat(written, added.stream()).toList()));
      return;
    }
    String others =
        arguments.stream()
            .map(one -> (one instanceof J.Assignment ? "" : "value = ") + file.textOf(one) + ", ")
            .collect(Collectors.joining());
    file.replace(
        annotation,
        "@%s(%s%s = %s)"
            .formatted(
                file.textOf(annotation.getAnnotationType()), others, attribute, array(added)));
  }

  private static List<Expression> arguments(J.Annotation annotation) {
    return present(annotation.getArguments());
  }

  private static List<Expression> present(@Nullable List<Expression> expressions) {
    return expressions == null
        ? List.of()
        : expressions.stream().filter(one -> !(one instanceof J.Empty)).toList();
  }
}
