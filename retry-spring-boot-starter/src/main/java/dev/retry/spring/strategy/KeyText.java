package dev.retry.spring.strategy;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Turns the value of a key into the text by which keys are compared. */
public final class KeyText {

  /** The types that a key may have, in the words of an error message. */
  public static final String ALLOWED = "a text, a number, an enum or a UUID";

  private static final List<Class<?>> TYPES =
      List.of(CharSequence.class, Character.class, Number.class, Enum.class, UUID.class);

  private KeyText() {}

  /** Returns the text of a key, or null if the value has a type that a key may not have. */
  public static @Nullable String of(Object value) {
    if (value instanceof String text) {
      return text;
    }
    if (value instanceof Enum<?> constant) {
      return constant.name();
    }
    return isAllowed(value.getClass()) ? value.toString() : null;
  }

  /** Whether a parameter that is declared with this type can hold a key. */
  public static boolean fitsIn(Class<?> declared) {
    return declared.isInterface()
        || declared == Object.class
        || isAllowed(ClassUtils.resolvePrimitiveIfNecessary(declared));
  }

  private static boolean isAllowed(Class<?> type) {
    for (int i = 0; i < TYPES.size(); i++) {
      if (TYPES.get(i).isAssignableFrom(type)) {
        return true;
      }
    }
    return false;
  }
}
