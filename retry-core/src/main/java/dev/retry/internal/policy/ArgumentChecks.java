package dev.retry.internal.policy;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Checks whose errors name the argument and its value. */
public final class ArgumentChecks {

  private ArgumentChecks() {}

  public static <T> T notNull(String name, @Nullable T value) {
    if (value == null) {
      throw new IllegalArgumentException(name + " must not be null");
    }
    return value;
  }

  public static Duration notNegative(String name, Duration value) {
    require(!notNull(name, value).isNegative(), name, "zero or more", value);
    return value;
  }

  public static Duration positive(String name, Duration value) {
    require(notNull(name, value).compareTo(Duration.ZERO) > 0, name, "positive", value);
    return value;
  }

  public static void require(boolean holds, String name, String rule, Object value) {
    if (!holds) {
      throw new IllegalArgumentException(name + " must be " + rule + ", but is " + value);
    }
  }
}
