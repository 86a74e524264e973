package dev.retry.spring.observe;

import dev.retry.Outcome;
import dev.retry.spring.config.Settings;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts calls since start-up for the endpoint, whether or not there is a meter registry. */
@SuppressWarnings("EnumOrdinal")
final class CallCounts {

  static final String BEAN = "devRetryCounts";

  /** The key is the name of a strategy and the name of a method. */
  private final Map<List<String>, OfMethod> byMethod = new ConcurrentHashMap<>();

  OfMethod of(String strategy, String method) {
    return byMethod.computeIfAbsent(List.of(strategy, method), key -> new OfMethod());
  }

  /** Adds up the counts of one method of a strategy, or of all its calls if the method is null. */
  Sums sum(String strategy, @Nullable String method) {
    long retries = 0;
    Map<Outcome, Long> outcomes = new EnumMap<>(Outcome.class);
    for (Map.Entry<List<String>, OfMethod> each : byMethod.entrySet()) {
      if (each.getKey().get(0).equals(strategy)
          && (method == null || each.getKey().get(1).equals(method))) {
        retries += each.getValue().retries.sum();
        for (Outcome outcome : Outcome.values()) {
          outcomes.merge(outcome, each.getValue().outcomes[outcome.ordinal()].sum(), Long::sum);
        }
      }
    }
    outcomes.values().removeIf(count -> count == 0);
    return new Sums(retries, outcomes);
  }

  /** The counts at one moment. Only outcomes that have happened are listed. */
  record Sums(long retries, Map<Outcome, Long> outcomes) {

    long calls() {
      return outcomes.values().stream().mapToLong(Long::longValue).sum();
    }

    long failures() {
      return calls() - outcomes.getOrDefault(Outcome.SUCCESS, 0L);
    }

    Map<String, Object> view() {
      Map<Object, Long> byName = new LinkedHashMap<>();
      outcomes.forEach((outcome, count) -> byName.put(Settings.shown(outcome), count));
      Map<String, Object> view = new LinkedHashMap<>();
      view.put("calls", calls());
      view.put("retries", retries);
      view.put("outcomes", byName);
      return view;
    }
  }

  /** The counters of one method. */
  static final class OfMethod {

    private final LongAdder retries = new LongAdder();
    private final LongAdder[] outcomes =
        Stream.generate(LongAdder::new).limit(Outcome.values().length).toArray(LongAdder[]::new);

    void retried() {
      retries.increment();
    }

    void finished(Outcome outcome) {
      outcomes[outcome.ordinal()].increment();
    }
  }
}
