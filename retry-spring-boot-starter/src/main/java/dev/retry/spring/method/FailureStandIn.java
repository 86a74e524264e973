package dev.retry.spring.method;

import dev.retry.spring.config.Logs;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Rebuilds a failure of another process from the names of its classes, so that the same fallback is
 * chosen as would have been there. Only the types are real: the message and any fields are not.
 */
final class FailureStandIn {

  private final @Nullable ClassLoader classes;
  private final Predicate<Class<?>> isNamed;

  /**
   * Makes stand-ins for one method.
   *
   * @param isNamed whether a fallback's parameter or {@code fallbackOn} names exactly this type
   */
  FailureStandIn(@Nullable ClassLoader classes, Predicate<Class<?>> isNamed) {
    this.classes = classes;
    this.isNamed = isNamed;
  }

  /** Returns a chain of causes with these classes, the outermost first. Null if there are none. */
  @Nullable Throwable of(List<String> classNames) {
    Throwable chain = null;
    for (int i = classNames.size() - 1; i >= 0; i--) {
      chain = link(classNames.get(i), chain);
    }
    return chain;
  }

  /** Makes an instance of the class, or else of its nearest superclass that can be made. */
  private Throwable link(String className, @Nullable Throwable cause) {
    String message = "This stands in for an earlier attempt's " + className;
    Class<?> real = load(className);
    for (Class<?> type = real; type != Object.class; type = type.getSuperclass()) {
      Throwable made = construct(type, message, cause);
      if (made == null && isNamed.test(type)) {
        made = allocate(real); // A superclass would not fit the fallback that is meant for it.
      }
      if (made != null) {
        return made;
      }
    }
    return new Exception(message, cause);
  }

  /** The name comes from a table, so no code of the class runs unless it is an exception. */
  private Class<?> load(String className) {
    try {
      Class<?> type = ClassUtils.forName(className, classes);
      return Throwable.class.isAssignableFrom(type) ? type : Exception.class;
    } catch (ClassNotFoundException | LinkageError gone) {
      return Exception.class;
    }
  }

  /** Tries each constructor that takes only a message, a cause, both or nothing. */
  @SuppressWarnings("ReferenceEquality")
  private static @Nullable Throwable construct(
      Class<?> type, String message, @Nullable Throwable cause) {
    Constructor<?>[] constructors = type.getDeclaredConstructors();
    // Those with a message come first, and of those the shortest.
    Arrays.sort(
        constructors,
        Comparator.<Constructor<?>, Boolean>comparing(
                one -> !List.of(one.getParameterTypes()).contains(String.class))
            .thenComparing(Constructor::getParameterCount));
    for (Constructor<?> constructor : constructors) {
      List<Class<?>> parameters = List.of(constructor.getParameterTypes());
      if (Modifier.isAbstract(type.getModifiers())
          || !parameters.stream().allMatch(p -> p == String.class || p.isInstance(cause))) {
        continue;
      }
      try {
        ReflectionUtils.makeAccessible(constructor);
        var made =
            (Throwable)
                constructor.newInstance(
                    parameters.stream().map(p -> p == String.class ? message : cause).toArray());
        return cause == null || made.getCause() == cause ? made : made.initCause(cause);
      } catch (ReflectiveOperationException | RuntimeException | LinkageError unfit) {
        Logs.RETRY.debug("Cannot make a stand-in with " + constructor, unfit);
      }
    }
    return null;
  }

  /** Makes an instance without a constructor. It has no message, no cause and only empty fields. */
  private static @Nullable Throwable allocate(Class<?> type) {
    try {
      var made = (Throwable) new SpringObjenesis().newInstance(type);
      // A log would fail on an exception whose message is built from those fields.
      var unused = made.toString();
      return made;
    } catch (RuntimeException | LinkageError unfit) {
      Logs.RETRY.warn(
          "A fallback for %s cannot answer a stored call that failed earlier, because no such exception can be made. Give the class a constructor that takes a message."
              .formatted(type.getName()),
          unfit);
      return null;
    }
  }
}
