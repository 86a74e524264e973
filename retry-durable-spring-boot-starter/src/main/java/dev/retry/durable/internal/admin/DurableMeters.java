package dev.retry.durable.internal.admin;

import dev.retry.durable.internal.admin.RowCounter.Figures;
import dev.retry.durable.internal.admin.RowCounter.Group;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The gauges, which show the latest census. */
public final class DurableMeters implements RowCounter.Reader {

  private final Supplier<@Nullable MeterRegistry> registry;
  private volatile Figures latest = new Figures(Map.of(), Duration.ZERO);
  private final Set<Group> shown = new HashSet<>();
  private boolean showsLag;

  public DurableMeters(Supplier<@Nullable MeterRegistry> registry) {
    this.registry = registry;
  }

  @Override
  public synchronized void accept(Figures figures) {
    latest = figures;
    MeterRegistry meters = registry.get();
    if (meters == null) {
      return;
    }
    if (!showsLag) {
      showsLag = true;
      TimeGauge.builder("retry.durable.lag", () -> latest.lag().toMillis(), TimeUnit.MILLISECONDS)
          .description("How long the most overdue stored call has waited for a thread")
          .register(meters);
    }
    for (Group group : figures.calls().keySet()) {
      if (shown.add(group)) {
        Gauge.builder("retry.durable.calls", () -> latest.calls().getOrDefault(group, 0L))
            .description("Stored calls, of all instances")
            .tags("name", group.name(), "state", group.state())
            .register(meters);
      }
    }
  }
}
