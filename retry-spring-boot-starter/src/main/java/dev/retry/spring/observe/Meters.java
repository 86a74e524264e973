package dev.retry.spring.observe;

import dev.retry.internal.Engine;
import dev.retry.internal.limit.Circuit;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/** Gives each method its meters, and each budget and breaker its own. */
final class Meters {

  private final BeanFactory beans;
  private volatile @Nullable MeterRegistry registry;
  private Set<Meter.Id> gauges = Set.of();

  Meters(BeanFactory beans) {
    this.beans = beans;
  }

  MethodMeters of(String strategy, String method) {
    return new MethodMeters(this::registry, Tags.of("strategy", strategy, "method", method));
  }

  void refused(String strategy) {
    refusals(strategy).increment();
  }

  private Counter refusals(String strategy) {
    return Counter.builder("retry.circuit.refusals")
        .description("The calls that an open circuit has ended")
        .tag("strategy", strategy)
        .register(registry());
  }

  /** A gauge reads whatever its name has now, and goes when the name has nothing for it to read. */
  void gauge(List<NamedStrategy> all) {
    MeterRegistry meters = registry();
    Set<Meter.Id> now = new HashSet<>();
    for (NamedStrategy named : all) {
      Engine engine = Objects.requireNonNull(named.engine());
      if (engine.tokens().isPresent()) {
        now.add(
            gauge(
                "retry.budget.tokens",
                "The retries that the budget has left",
                named,
                () -> engine.tokens().orElse(Double.NaN)));
      }
      if (engine.breaker() != null) {
        now.add(
            gauge(
                "retry.circuit.open",
                "1 while the circuit is open",
                named,
                () -> isOpen(engine.breaker()) ? 1 : 0));
        var unused = refusals(named.name()); // At zero, so that a rate shows the first ones.
      }
    }
    gauges.stream().filter(id -> !now.contains(id)).forEach(meters::remove);
    gauges = now;
  }

  private static boolean isOpen(@Nullable Circuit breaker) {
    return breaker != null && breaker.isOpen();
  }

  private Meter.Id gauge(
      String name, String description, NamedStrategy named, Supplier<Number> value) {
    // A second registration would be ignored, with a warning.
    Gauge known = registry().find(name).tag("strategy", named.name()).gauge();
    return (known != null
            ? known
            : Gauge.builder(name, value)
                .description(description)
                .tag("strategy", named.name())
                .register(registry()))
        .getId();
  }

  /** Fetched late: making a registry makes every bean that binds meters. */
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
