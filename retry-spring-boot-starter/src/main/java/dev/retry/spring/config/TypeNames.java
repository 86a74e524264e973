package dev.retry.spring.config;

import dev.retry.internal.policy.Causes;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Recognises exception classes by name, so that their libraries need not be on the class path. */
public final class TypeNames {

  private final Set<String> names;

  public TypeNames(String... names) {
    this.names = Set.of(names);
  }

  /** Returns the listed class that this exception is an instance of, if there is one. */
  public @Nullable Class<?> matchOf(Throwable link) {
    Class<?> type = link.getClass();
    while (type != null && !names.contains(type.getName())) {
      type = type.getSuperclass();
    }
    return type;
  }

  public boolean occurIn(Throwable failure) {
    return Causes.any(failure, link -> matchOf(link) != null);
  }
}
