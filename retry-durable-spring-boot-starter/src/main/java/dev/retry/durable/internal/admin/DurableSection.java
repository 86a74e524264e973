package dev.retry.durable.internal.admin;

import dev.retry.durable.internal.DurableProperties;
import dev.retry.durable.internal.admin.RowCounter.Counts;
import dev.retry.durable.internal.admin.RowCounter.NameCount;
import dev.retry.spring.config.read.ModuleSettings;
import dev.retry.spring.observe.EndpointSection;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The section {@code durable} of {@code /actuator/retry}: the settings and the latest count. */
public final class DurableSection implements EndpointSection {

  private final DurableProperties properties;
  private final @Nullable RowCounter counter;

  /** The counter is null under {@code retry.durable.enabled: false}. */
  public DurableSection(DurableProperties properties, @Nullable RowCounter counter) {
    this.properties = properties;
    this.counter = counter;
  }

  @Override
  public String name() {
    return "durable";
  }

  @Override
  public Map<String, Object> values() {
    Map<String, Object> values = new LinkedHashMap<>(ModuleSettings.shown(properties));
    if (counter != null) {
      values.put("counts", describe(counter.latest()));
    }
    return values;
  }

  private static Map<String, @Nullable Object> describe(Counts counts) {
    Instant countedAt = counts.countedAt();
    Map<String, @Nullable Object> view = new LinkedHashMap<>();
    view.put("countedAt", Objects.toString(countedAt, null));
    view.put("age", countedAt == null ? null : text(Duration.between(countedAt, Instant.now())));
    view.put("lag", text(counts.lag()));
    view.put("names", counts.names().stream().map(DurableSection::describe).toList());
    return view;
  }

  private static Map<String, Object> describe(NameCount count) {
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("name", count.name());
    view.put("known", count.known());
    view.put("waiting", count.waiting());
    view.put("running", count.running());
    view.put("dead", count.dead());
    view.put("done", count.done());
    view.put("lag", text(count.lag()));
    return view;
  }

  private static String text(Duration duration) {
    return duration.truncatedTo(ChronoUnit.MILLIS).toString();
  }
}
