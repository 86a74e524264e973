package dev.retry.migrate.source;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openrewrite.java.tree.J;
import org.openrewrite.java.tree.JavaType;

/** A class, interface, record, enum or annotation that is declared in the project's sources. */
public record DeclaredType(JavaFile file, J.ClassDeclaration tree) {

  public String name() {
    return tree.getSimpleName();
  }

  /** Returns null if the compiler could not work the type out. */
  public JavaType.@Nullable FullyQualified type() {
    return tree.getType();
  }

  public boolean isInterface() {
    return tree.getKind() == J.ClassDeclaration.Kind.Type.Interface;
  }

  public boolean isAnnotation() {
    return tree.getKind() == J.ClassDeclaration.Kind.Type.Annotation;
  }

  public boolean isConcrete() {
    return !isInterface() && !tree.hasModifier(J.Modifier.Type.Abstract);
  }

  /** Whether this is the other type or one of its subtypes. */
  public boolean isA(DeclaredType other) {
    return equals(other)
        || (other.type() != null && TypeRelations.isA(type(), TypeRelations.erasure(other.type())));
  }

  public List<J.Annotation> annotations() {
    return AnnotationLookup.on(tree);
  }

  public Optional<J.Annotation> annotation(String className) {
    return AnnotationLookup.find(annotations(), className);
  }

  /** Returns the methods that the type declares, without its constructors. */
  public List<DeclaredMethod> methods() {
    return members(J.MethodDeclaration.class)
        .filter(method -> !method.isConstructor())
        .map(method -> new DeclaredMethod(this, method))
        .toList();
  }

  public <T> Stream<T> members(Class<T> kind) {
    return tree.getBody().getStatements().stream().filter(kind::isInstance).map(kind::cast);
  }
}
