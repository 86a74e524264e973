package dev.retry.durable.internal.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retry.spring.config.Logs;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.util.ClassUtils;

/**
 * Takes the trace and the values of {@code retry.durable.carry} from the thread that stores a call,
 * and puts them on the thread that runs an attempt.
 */
public final class CallContext {

  private static final String CALL_ID = "retryCallId";
  private static final int MAX_BYTES = 4096;

  /** Marks a value that came from the MDC although an accessor has the same key. */
  private static final String FROM_MDC = "mdc:";

  private static final boolean HAS_ACCESSORS =
      ClassUtils.isPresent(
          "io.micrometer.context.ContextRegistry", CallContext.class.getClassLoader());

  private final List<String> carry;
  private final AttemptSpans spans;
  private final Set<String> warned = ConcurrentHashMap.newKeySet();

  public CallContext(List<String> carry, AttemptSpans spans) {
    this.carry = carry;
    this.spans = spans;
  }

  /** The ids of this thread's span, or an empty map. */
  public Map<String, String> trace() {
    return spans.currentTrace();
  }

  /**
   * The values to carry that this thread has.
   *
   * @param method the durable method that is being called, for messages
   * @throws IllegalArgumentException if they are too large, since an attempt without them might
   *     work for the wrong tenant
   */
  public Map<String, String> carried(String method) {
    Map<String, String> values = new LinkedHashMap<>();
    for (String name : carry) {
      boolean accessor = hasAccessor(name);
      Object value = accessor ? ThreadLocalValues.get(name) : null;
      String logged = MDC.get(name);
      if (value instanceof String text) {
        values.put(name, text);
      } else if (logged != null) {
        values.put(accessor ? FROM_MDC + name : name, logged);
      } else if (value != null && warned.add(name)) {
        Logs.RETRY.warn(
            "retry.durable.carry lists \"%s\", but its ThreadLocalAccessor gives a %s, so attempts run without it. Register an accessor whose value is a String."
                .formatted(name, value.getClass().getName()));
      }
    }
    int bytes = values.values().stream().mapToInt(value -> value.getBytes(UTF_8).length).sum();
    if (bytes > MAX_BYTES) {
      throw new IllegalArgumentException(
          "The call of %s was not stored: the values of %s are %s bytes, and retry.durable.carry allows 4 kB in all. Carry ids, not data."
              .formatted(method, values.keySet(), bytes));
    }
    return values;
  }

  /**
   * Gives this thread the context of one stored call until the scope is closed. It never throws: a
   * part that fails is left out with a warning, or it would keep every call from running.
   */
  public Scope open(
      String name, String id, Map<String, String> trace, Map<String, String> carried) {
    var scope = new Scope();
    MDC.clear();
    MDC.put(CALL_ID, id);
    // A thread that calls runDue may have values of its own, which a call without them must not
    // see.
    Set<String> keys = new LinkedHashSet<>(carry);
    keys.addAll(carried.keySet());
    for (String key : keys) {
      String value = carried.get(key);
      if (hasAccessor(key)) {
        guarded(
            "the ThreadLocalAccessor \"" + key + "\"",
            () -> scope.restores.push(ThreadLocalValues.replace(key, value)));
      } else if (value != null) {
        MDC.put(key.startsWith(FROM_MDC) ? key.substring(FROM_MDC.length()) : key, value);
      }
    }
    guarded("the tracer", () -> scope.span = spans.open(name, id, trace));
    return scope;
  }

  private static boolean hasAccessor(String key) {
    return HAS_ACCESSORS && ThreadLocalValues.has(key);
  }

  private void guarded(String part, Runnable action) {
    try {
      action.run();
    } catch (RuntimeException failure) {
      if (warned.add(part)) {
        Logs.RETRY.warn(
            "Around an attempt of a durable call, "
                + part
                + " has failed. Attempts go on without it.",
            failure);
      }
    }
  }

  /** The context of one attempt. Closing it gives the thread back what it had before. */
  public final class Scope implements AutoCloseable {
    private final @Nullable Map<String, String> mdcBefore = MDC.getCopyOfContextMap();
    private final Deque<Runnable> restores = new ArrayDeque<>();
    private AttemptSpans.OpenSpan span = new AttemptSpans.OpenSpan() {};
    private boolean attempted = true;

    private Scope() {}

    /** Marks the span as failed. */
    public void failed(Throwable failure) {
      guarded("the tracer", () -> span.failed(failure));
    }

    /** Drops the span, because the call was held and no attempt was made. */
    public void madeNoAttempt() {
      attempted = false;
    }

    @Override
    public void close() {
      guarded("the tracer", () -> span.close(attempted));
      restores.forEach(restore -> guarded("a ThreadLocalAccessor", restore));
      MDC.clear();
      if (mdcBefore != null) {
        MDC.setContextMap(mdcBefore);
      }
    }
  }
}
