package dev.retry.migrate.plan;

import dev.retry.migrate.source.DeclaredMethod;
import dev.retry.migrate.source.TypeRelations;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.openrewrite.java.tree.JavaType;
import org.openrewrite.java.tree.TypeUtils;

/**
 * A method with {@code @Recover}, and spring-retry's rules on which methods it can stand in for.
 */
public record RecoverMethod(DeclaredMethod method) {

  /** Returns the type of the first parameter if that is for the failure. */
  public @Nullable JavaType failureType() {
    List<JavaType> parameters = method.type().getParameterTypes();
    return !parameters.isEmpty() && TypeRelations.isA(parameters.get(0), TypeRelations.THROWABLE)
        ? parameters.get(0)
        : null;
  }

  /** Returns the types of the parameters that get the arguments of the call. */
  public List<JavaType> argumentTypes() {
    return method.type().getParameterTypes().stream().skip(failureType() == null ? 0 : 1).toList();
  }

  boolean returnFits(DeclaredMethod retried) {
    JavaType own = method.type().getReturnType();
    JavaType wanted = retried.type().getReturnType();
    if (own instanceof JavaType.Parameterized a && wanted instanceof JavaType.Parameterized b) {
      // Reflection never finds the type variables of two methods equal.
      return a.getTypeParameters().toString().equals(b.getTypeParameters().toString())
          && retried.type().getDeclaredFormalTypeNames().stream()
              .noneMatch(name -> b.toString().contains("Generic{" + name));
    }
    return TypeRelations.isA(wanted, TypeRelations.erasure(own));
  }

  /** Whether it takes the call's arguments. It may take only the first, and gets null for more. */
  boolean argumentsFit(DeclaredMethod retried) {
    List<JavaType> given = retried.type().getParameterTypes();
    List<JavaType> taken = argumentTypes();
    boolean dependsOnValues = false;
    for (int i = 0; i < taken.size(); i++) {
      JavaType parameter = taken.get(i);
      if (i >= given.size()) {
        if (TypeRelations.isPrimitive(parameter)) {
          return false;
        }
      } else if (accepts(parameter, given.get(i))) {
        dependsOnValues |= !compiles(parameter, given.get(i));
      } else if (accepts(given.get(i), parameter)) {
        dependsOnValues = true;
      } else {
        return false;
      }
    }
    if (dependsOnValues) {
      throw new NotConvertible(
          "the parameters of %s are narrower than those of %s, so only the arguments of a call tell whether it recovers"
              .formatted(method.fullName(), retried.fullName()));
    }
    return true;
  }

  private static boolean accepts(JavaType parameter, JavaType argument) {
    String name = TypeRelations.boxed(parameter);
    return name.equals(TypeRelations.boxed(argument))
        || TypeRelations.isA(argument, name)
        || (TypeRelations.isPrimitive(argument) && name.equals(TypeRelations.OBJECT))
        || (TypeRelations.boxed(argument)
                .matches("java\\.lang\\.(Byte|Short|Integer|Long|Float|Double)")
            && name.equals("java.lang.Number"));
  }

  /** Reflection ignores type arguments, but the call that the recipe writes must respect them. */
  private boolean compiles(JavaType parameter, JavaType argument) {
    return !(parameter instanceof JavaType.Parameterized)
        || !(argument instanceof JavaType.Parameterized)
        || method.tree().getTypeParameters() != null
        || parameter.toString().equals(argument.toString())
        || TypeUtils.isAssignableTo(parameter, argument);
  }
}
