package dev.retry.spring.config;

import dev.retry.RetryLimitExceededException;
import dev.retry.internal.policy.FailureKinds;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The exception types to retry and not to retry. Each is mapped to the place that names it. */
public final class FailureFilters {

  private final Map<Class<? extends Throwable>, String> retryOn = new LinkedHashMap<>();
  private final Map<Class<? extends Throwable>, String> doNotRetryOn = new LinkedHashMap<>();

  public FailureFilters(Entry entry) {
    this(entry, false);
  }

  /**
   * A stored call does not inherit {@code RetryLimitExceededException} as a hard stop. When a retry
   * inside its attempt gives up, the stored call should try again later.
   */
  public FailureFilters(Entry entry, boolean durable) {
    entry.values().retryOn().forEach(type -> retryOn.put(type, entry.place("retry-on")));
    Entry defaults = Objects.requireNonNullElse(entry.defaults(), entry);
    addStops(defaults);
    if (durable) {
      doNotRetryOn.keySet().removeIf(RetryLimitExceededException.class::isAssignableFrom);
    }
    if (entry.defaults() != null && entry.own("do-not-retry-on") != null) {
      addStops(entry);
    }
  }

  /**
   * Adds the types of an annotation. Its {@code retryOn} replaces the entry's list, and its {@code
   * doNotRetryOn} adds to the entry's list.
   *
   * @return this object
   */
  public FailureFilters withAnnotation(
      @Nullable String method,
      List<Class<? extends Throwable>> toRetry,
      List<Class<? extends Throwable>> notToRetry) {
    if (!toRetry.isEmpty()) {
      retryOn.clear();
    }
    toRetry.forEach(type -> retryOn.put(type, "retryOn on " + method));
    notToRetry.forEach(type -> doNotRetryOn.put(type, "doNotRetryOn on " + method));
    return this;
  }

  private void addStops(Entry entry) {
    entry
        .values()
        .doNotRetryOn()
        .forEach(type -> doNotRetryOn.put(type, entry.place("do-not-retry-on")));
  }

  public Map<Class<? extends Throwable>, String> retryOn() {
    return retryOn;
  }

  public Map<Class<? extends Throwable>, String> doNotRetryOn() {
    return doNotRetryOn;
  }

  /** Reports each type that is asked for and can never be retried. */
  public void check(Problems problems) {
    retryOn.forEach(
        (type, place) -> {
          String start = place + " names " + type.getName() + ", which can never be retried: ";
          String always = FailureKinds.whyNeverRetried(type);
          if (always != null) {
            problems.add(start + always + ".", "Remove it from the list.");
          }
          doNotRetryOn.forEach(
              (stop, stopPlace) -> {
                if (stop.isAssignableFrom(type)) {
                  problems.add(
                      start + stopPlace + " names " + stop.getName() + ", and that wins.",
                      "Remove one of the two, or name a narrower type as the one not to retry.");
                }
              });
        });
  }
}
