package dev.retry.durable.internal.context;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads and writes the thread-locals that are registered with Micrometer's context propagation. */
final class ThreadLocalValues {

  private ThreadLocalValues() {}

  static boolean has(String key) {
    return find(key) != null;
  }

  static @Nullable Object get(String key) {
    return Objects.requireNonNull(find(key)).getValue();
  }

  /** Sets the value, or clears it for null. Returns what puts the earlier value back. */
  static Runnable replace(String key, @Nullable String value) {
    ThreadLocalAccessor<Object> accessor = Objects.requireNonNull(find(key));
    Object before = accessor.getValue();
    if (value == null) {
      accessor.setValue();
    } else {
      accessor.setValue(value);
    }
    return before == null ? accessor::restore : () -> accessor.restore(before);
  }

  /** An application may register an accessor at any time, so the answer is not remembered. */
  @SuppressWarnings("unchecked") // An accessor only gets a text where it has given one.
  private static @Nullable ThreadLocalAccessor<Object> find(String key) {
    for (ThreadLocalAccessor<?> accessor :
        ContextRegistry.getInstance().getThreadLocalAccessors()) {
      if (key.equals(accessor.key().toString())) {
        return (ThreadLocalAccessor<Object>) accessor;
      }
    }
    return null;
  }
}
