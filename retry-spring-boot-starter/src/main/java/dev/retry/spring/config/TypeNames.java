package dev.retry.spring.config;

import dev.retry.internal.policy.Causes;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Recognises exception classes by name, so that their libraries need not be on the class path. */
public final class TypeNames {

  private final Set<String> names;

  /**
   * For each exception class, how many superclasses up its match is, or -1. Every failure asks
   * this. The value is a number so that a class of the JDK keeps none of the application's classes
   * alive.
   */
  private final ClassValue<Integer> stepsUp =
      new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> thrown) {
          int steps = 0;
          for (Class<?> type = thrown; type != null; type = type.getSuperclass(), steps++) {
            if (names.contains(type.getName())) {
              return steps;
            }
          }
          return -1;
        }
      };

  public TypeNames(String... names) {
    this.names = Set.of(names);
  }

  /** Returns the listed class that this exception is an instance of, if there is one. */
  public @Nullable Class<?> matchOf(Throwable link) {
    int steps = stepsUp.get(link.getClass());
    if (steps < 0) {
      return null;
    }
    Class<?> type = link.getClass();
    for (int i = 0; i < steps; i++) {
      type = type.getSuperclass();
    }
    return type;
  }

  public boolean occurIn(Throwable failure) {
    return Causes.any(failure, link -> matchOf(link) != null);
  }
}
