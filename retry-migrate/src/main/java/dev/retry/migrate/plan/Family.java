package dev.retry.migrate.plan;

import dev.retry.migrate.project.Project;
import dev.retry.migrate.source.AnnotationLookup;
import dev.retry.migrate.source.DeclaredMethod;
import dev.retry.migrate.source.DeclaredType;
import dev.retry.migrate.source.JavaFile;
import dev.retry.migrate.source.TypeRelations;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.openrewrite.java.JavaIsoVisitor;
import org.openrewrite.java.tree.J;

/**
 * Classes that are converted together or not at all. They share a file, and so their imports, or
 * they share a bean, which may not have the annotations of both libraries.
 *
 * @param annotated the types that have spring-retry's annotations
 * @param members those types and their subtypes
 */
public record Family(List<DeclaredType> annotated, Set<DeclaredType> members) {

  static List<Family> allIn(Project project) {
    List<Family> families = new ArrayList<>();
    for (DeclaredType type : project.types()) {
      if (annotationsIn(type).isEmpty()) {
        continue;
      }
      var family = new Family(new ArrayList<>(), new LinkedHashSet<>(project.subtypesOf(type)));
      List<Family> related =
          families.stream()
              .filter(
                  other ->
                      other.files().contains(type.file())
                          || !Collections.disjoint(other.members, family.members))
              .toList();
      families.removeAll(related);
      for (Family other : related) {
        family.annotated.addAll(other.annotated);
        family.members.addAll(other.members);
      }
      family.annotated.add(type);
      families.add(family);
    }
    return families;
  }

  /** Returns spring-retry's annotations, and those composed of them, outside of nested classes. */
  static List<J.Annotation> annotationsIn(DeclaredType type) {
    List<J.Annotation> found = new ArrayList<>();
    new JavaIsoVisitor<List<J.Annotation>>() {
      @Override
      public J.ClassDeclaration visitClassDeclaration(
          J.ClassDeclaration declaration, List<J.Annotation> all) {
        return declaration.equals(type.tree())
            ? super.visitClassDeclaration(declaration, all)
            : declaration;
      }

      @Override
      public J.Annotation visitAnnotation(J.Annotation annotation, List<J.Annotation> all) {
        if (Stream.of(SpringRetry.RETRYABLE, SpringRetry.RECOVER)
            .anyMatch(
                name ->
                    TypeRelations.isA(annotation.getType(), name)
                        || AnnotationLookup.isPresent(annotation.getType(), name))) {
          all.add(annotation);
        }
        return annotation;
      }
    }.visit(type.tree(), found);
    return found;
  }

  public List<JavaFile> files() {
    return annotated.stream().map(DeclaredType::file).distinct().toList();
  }

  public List<DeclaredMethod> methodsWith(String annotation) {
    return annotated.stream()
        .flatMap(type -> type.methods().stream())
        .filter(method -> method.annotation(annotation).isPresent())
        .toList();
  }

  public String names() {
    return String.join(", ", annotated.stream().map(DeclaredType::name).toList());
  }
}
