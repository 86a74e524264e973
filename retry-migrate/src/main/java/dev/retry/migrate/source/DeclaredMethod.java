package dev.retry.migrate.source;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.openrewrite.java.tree.J;
import org.openrewrite.java.tree.JavaType;

/** A method that is declared in the project's sources. */
public record DeclaredMethod(DeclaredType owner, J.MethodDeclaration tree) {

  public String name() {
    return tree.getSimpleName();
  }

  /** Returns a name such as {@code Rates.fetch}. */
  public String fullName() {
    return owner.name() + "." + name();
  }

  public JavaFile file() {
    return owner.file();
  }

  /** Whether its code has this name as a whole word. */
  public boolean mentions(String name) {
    return CodeFile.countWord(file().code().substring(file().start(tree), file().end(tree)), name)
        > 0;
  }

  public boolean has(J.Modifier.Type modifier) {
    return tree.hasModifier(modifier);
  }

  public boolean isPublic() {
    return has(J.Modifier.Type.Public) || (owner.isInterface() && !has(J.Modifier.Type.Private));
  }

  public List<J.Annotation> annotations() {
    return AnnotationLookup.on(tree);
  }

  public Optional<J.Annotation> annotation(String className) {
    return AnnotationLookup.find(annotations(), className);
  }

  public JavaType.Method type() {
    return Objects.requireNonNull(tree.getMethodType(), () -> fullName() + " has no type");
  }

  public List<J.VariableDeclarations> parameters() {
    return tree.getParameters().stream()
        .filter(J.VariableDeclarations.class::isInstance)
        .map(J.VariableDeclarations.class::cast)
        .toList();
  }

  public List<String> parameterNames() {
    return parameters().stream().map(one -> one.getVariables().get(0).getSimpleName()).toList();
  }

  /** Whether this is the other method or overrides it. */
  public boolean overrides(DeclaredMethod other) {
    List<JavaType> own = type().getParameterTypes();
    List<JavaType> inherited = other.type().getParameterTypes();
    return equals(other)
        || (name().equals(other.name())
            && !owner.equals(other.owner)
            && owner.isA(other.owner)
            && own.size() == inherited.size()
            && IntStream.range(0, own.size())
                .allMatch(
                    i ->
                        inherited.get(i) instanceof JavaType.GenericTypeVariable
                            || TypeRelations.erasure(own.get(i))
                                .equals(TypeRelations.erasure(inherited.get(i)))));
  }
}
