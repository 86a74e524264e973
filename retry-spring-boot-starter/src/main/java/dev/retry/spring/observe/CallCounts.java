package dev.retry.spring.observe;

import dev.retry.Outcome;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts calls since start-up for the endpoint, whether or not there is a meter registry. */
@SuppressWarnings("EnumOrdinal")
final class CallCounts {

  static final String BEAN = "devRetryCounts";

  private final Map<List<String>, Tally> tallies = new ConcurrentHashMap<>();

  Tally tally(String strategy, String method) {
    return tallies.computeIfAbsent(List.of(strategy, method), key -> new Tally());
  }

  /** The sums of a strategy over one method, or over all if that is null. */
  Map<String, Object> of(String strategy, @Nullable String method) {
    List<Tally> chosen =
        tallies.entrySet().stream()
            .filter(entry -> entry.getKey().get(0).equals(strategy))
            .filter(entry -> method == null || entry.getKey().get(1).equals(method))
            .map(Map.Entry::getValue)
            .toList();
    Map<String, Long> outcomes = new LinkedHashMap<>();
    for (Outcome outcome : Outcome.values()) {
      long sum = chosen.stream().mapToLong(tally -> tally.outcomes[outcome.ordinal()].sum()).sum();
      if (sum > 0) {
        outcomes.put(outcome.name().toLowerCase(Locale.ROOT), sum);
      }
    }
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("calls", outcomes.values().stream().mapToLong(Long::longValue).sum());
    view.put("retries", chosen.stream().mapToLong(tally -> tally.retries.sum()).sum());
    view.put("outcomes", outcomes);
    return view;
  }

  /** One method's. */
  static final class Tally {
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
