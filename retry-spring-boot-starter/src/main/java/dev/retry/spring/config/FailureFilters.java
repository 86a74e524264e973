package dev.retry.spring.config;

import dev.retry.RetryLimitExceededException;
import dev.retry.internal.policy.FailureKinds;
import dev.retry.spring.strategy.NamedStrategy;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** The exception types to retry and not to retry, each with the place that names it. */
public final class FailureFilters {

  private final Map<Class<? extends Throwable>, String> retryOn = new LinkedHashMap<>();
  private final Map<Class<? extends Throwable>, String> doNotRetryOn = new LinkedHashMap<>();

  public FailureFilters(Entry entry) {
    this(entry, false);
  }

  /** A stored call does not inherit that the limit of a call further in ends it. */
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

  /** With an annotation's types: the first replace the entry's, the second add to them. */
  public FailureFilters(Entry entry, NamedStrategy.Use use) {
    this(entry, use.durable());
    if (!use.retryOn().isEmpty()) {
      retryOn.clear();
    }
    use.retryOn().forEach(type -> retryOn.put(type, "retryOn on " + use.method()));
    use.doNotRetryOn().forEach(type -> doNotRetryOn.put(type, "doNotRetryOn on " + use.method()));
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
