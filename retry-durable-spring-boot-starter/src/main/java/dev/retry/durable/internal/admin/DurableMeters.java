package dev.retry.durable.internal.admin;

import dev.retry.durable.internal.admin.RowCounter.Counts;
import dev.retry.durable.internal.admin.RowCounter.NameCount;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The gauges, which show the latest count of the table. */
public final class DurableMeters implements RowCounter.Listener {

  private record GaugeTags(String name, String state) {}

  private final Supplier<@Nullable MeterRegistry> registry;
  private final Set<GaugeTags> registered = new HashSet<>();
  private boolean lagIsRegistered;
  private volatile Map<GaugeTags, Long> calls = Map.of();
  private volatile Duration lag = Duration.ZERO;

  public DurableMeters(Supplier<@Nullable MeterRegistry> registry) {
    this.registry = registry;
  }

  @Override
  public synchronized void counted(Counts counts) {
    Map<GaugeTags, Long> byTags = new HashMap<>();
    for (NameCount count : counts.names()) {
      byTags.put(
          new GaugeTags(count.name(), count.known() ? "waiting" : "unknown"),
          count.waiting() + count.running());
      byTags.put(new GaugeTags(count.name(), "dead"), count.dead());
      byTags.put(new GaugeTags(count.name(), "done"), count.done());
    }
    calls = byTags;
    lag = counts.lag();
    MeterRegistry meters = registry.get();
    if (meters != null) {
      register(meters);
    }
  }

  private void register(MeterRegistry meters) {
    if (!lagIsRegistered) {
      lagIsRegistered = true;
      TimeGauge.builder("retry.durable.lag", () -> lag.toMillis(), TimeUnit.MILLISECONDS)
          .description("How long the most overdue stored call has waited for a thread")
          .register(meters);
    }
    for (GaugeTags tags : calls.keySet()) {
      if (registered.add(tags)) {
        Gauge.builder("retry.durable.calls", () -> calls.getOrDefault(tags, 0L))
            .description("Stored calls, of all instances")
            .tags("name", tags.name(), "state", tags.state())
            .register(meters);
      }
    }
  }
}
