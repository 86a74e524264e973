package dev.retry.spring.method;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.core.ResolvableType;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeLocator;

/** What every SpEL attribute of an annotation needs: a check, a context and hints for AOT. */
public final class SpelExpressions {

  private SpelExpressions() {}

  /** Lists a node of a parsed expression and all nodes below it. */
  static Stream<SpelNode> nodesOf(SpelNode node) {
    return Stream.concat(
        Stream.of(node),
        IntStream.range(0, node.getChildCount())
            .mapToObj(node::getChild)
            .flatMap(SpelExpressions::nodesOf));
  }

  /** Makes a context whose accessors, with what they have looked up, all calls can share. */
  static StandardEvaluationContext sharedContext(@Nullable ClassLoader classes) {
    var shared = new StandardEvaluationContext();
    shared.setTypeLocator(new StandardTypeLocator(classes));
    // The context makes each accessor on first use, which is not thread-safe. This makes them now.
    shared.applyDelegatesTo(new StandardEvaluationContext());
    return shared;
  }

  /**
   * Registers what an expression can read from a value of this type in a native image: its public
   * members, its type arguments, and whatever its getters lead to.
   */
  public static void registerReadable(ResolvableType type, ReflectionHints hints) {
    registerReadable(type, hints, new HashSet<>());
  }

  private static void registerReadable(
      ResolvableType type, ReflectionHints hints, Set<Object> seen) {
    Class<?> readable = type.resolve();
    if (readable == null || readable.isPrimitive() || !seen.add(type.getType())) {
      return;
    }
    hints.registerType(readable, MemberCategory.INVOKE_PUBLIC_METHODS);
    Arrays.stream(readable.getFields()).forEach(hints::registerField);
    registerReadable(type.getComponentType(), hints, seen);
    Arrays.stream(type.getGenerics()).forEach(held -> registerReadable(held, hints, seen));
    if (!readable.getName().matches("(java|reactor|kotlinx?)\\..*")) {
      for (Method getter : readable.getMethods()) {
        if (getter.getParameterCount() == 0 && getter.getDeclaringClass() != Object.class) {
          registerReadable(ResolvableType.forMethodReturnType(getter, readable), hints, seen);
        }
      }
    }
  }
}
