package dev.retry.spring.observe;

import dev.retry.internal.Engine;
import dev.retry.spring.config.Logs;
import dev.retry.spring.strategy.NamedStrategy;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/**
 * Registers the meters of each method, and the gauges of each strategy. A registry that throws
 * costs one warning, and never disturbs a call or a change of the settings.
 */
final class StrategyMeters {

  private final BeanFactory beans;
  private final AtomicBoolean hasWarned = new AtomicBoolean();
  private volatile @Nullable MeterRegistry registry;

  /** The gauges that exist now. Only a thread that holds the lock of the settings uses this. */
  private Set<Meter.Id> gauges = Set.of();

  StrategyMeters(BeanFactory beans) {
    this.beans = beans;
  }

  MethodMeters of(String strategy, String method) {
    return new MethodMeters(
        this::registry, Tags.of("strategy", strategy, "method", method), this::warnOnce);
  }

  void refused(String strategy) {
    countRefusals(strategy, 1);
  }

  private void countRefusals(String strategy, int count) {
    try {
      Counter.builder("retry.circuit.refusals")
          .description("The calls that an open circuit has ended")
          .tag("strategy", strategy)
          .register(registry())
          .increment(count);
    } catch (RuntimeException thrown) {
      warnOnce(thrown);
    }
  }

  /**
   * Adds the gauges that these strategies need, and removes those that have nothing left to read.
   */
  void updateGauges(List<NamedStrategy> all) {
    Set<Meter.Id> before = gauges;
    gauges = new HashSet<>();
    try {
      MeterRegistry meters = registry();
      all.forEach(this::addGauges);
      before.stream().filter(id -> !gauges.contains(id)).forEach(meters::remove);
    } catch (RuntimeException thrown) {
      warnOnce(thrown);
    }
  }

  private void addGauges(NamedStrategy named) {
    Engine engine = Objects.requireNonNull(named.engine());
    var state = new CircuitAndKeys(named);
    Tags tags = Tags.of("strategy", named.name());
    if (engine.tokens().isPresent()) {
      addGauge(
          "retry.budget.tokens",
          "The retries that the budget has left",
          tags,
          () -> engine.tokens().orElse(Double.NaN));
    }
    if (state.hasCircuit()) {
      addGauge(
          "retry.circuit.open", "1 while the circuit is open", tags, () -> state.isOpen() ? 1 : 0);
      countRefusals(
          named.name(), 0); // The counter starts at zero, so that a rate shows the first refusals.
    }
    if (state.watchesKeys()) {
      String description = "The keys whose circuit is open, or that are paused";
      addGauge(
          "retry.keys", description, tags.and("state", "open"), named.dependencies()::countOpen);
      addGauge(
          "retry.keys",
          description,
          tags.and("state", "paused"),
          named.dependencies()::countPaused);
    }
  }

  private void addGauge(String name, String description, Tags tags, Supplier<Number> value) {
    try {
      // Micrometer would ignore a second registration, and warn of it.
      Gauge gauge = registry().find(name).tags(tags).gauge();
      if (gauge == null) {
        gauge = Gauge.builder(name, value).description(description).tags(tags).register(registry());
      }
      gauges.add(gauge.getId());
    } catch (RuntimeException thrown) {
      warnOnce(thrown);
    }
  }

  private void warnOnce(RuntimeException thrown) {
    if (hasWarned.compareAndSet(false, true)) {
      Logs.RETRY.warn(
          "The MeterRegistry refused a meter of retries, so some are missing. Calls are not affected, and this warning is not repeated. Check the application's MeterFilter beans and its own meters named retry.*. The registry threw "
              + thrown);
    }
  }

  /** The registry is fetched late, because making it makes every bean that binds meters. */
  private MeterRegistry registry() {
    MeterRegistry known = registry;
    if (known == null) {
      // An empty composite records nothing.
      known = beans.getBeanProvider(MeterRegistry.class).getIfUnique(CompositeMeterRegistry::new);
      registry = known;
    }
    return known;
  }
}
