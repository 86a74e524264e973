package dev.retry.spring.observe;

import dev.retry.internal.Engine;
import dev.retry.spring.Retryable;
import dev.retry.spring.config.Settings;
import dev.retry.spring.method.Placement;
import dev.retry.spring.method.RetriedMethod;
import dev.retry.spring.method.RetriedMethods;
import dev.retry.spring.strategy.NamedStrategy;
import dev.retry.spring.strategy.ResolvedStrategy;
import dev.retry.spring.strategy.StrategyRegistry;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.util.ObjectUtils;

/** Answers what each method will really do, and why. */
@Endpoint(id = "retry")
public final class RetryEndpoint {

  private final StrategyRegistry strategies;
  private final RetriedMethods methods;
  private final CallCounts counts;
  private final Iterable<EndpointSection> sections;

  RetryEndpoint(
      StrategyRegistry strategies,
      RetriedMethods methods,
      CallCounts counts,
      Iterable<EndpointSection> sections) {
    this.strategies = strategies;
    this.methods = methods;
    this.counts = counts;
    this.sections = sections;
  }

  @ReadOperation
  public Map<String, Object> strategies() {
    Map<String, Object> all = new LinkedHashMap<>();
    strategies.all().forEach(named -> all.put(named.name(), describe(named)));
    Map<String, Object> view = new LinkedHashMap<>(Map.of("strategies", all));
    sections.forEach(section -> view.put(section.name(), section.values()));
    return view;
  }

  @ReadOperation
  public @Nullable Map<String, Object> strategy(@Selector String name) {
    NamedStrategy named = strategies.find(name);
    return named == null ? null : describe(named);
  }

  private Map<String, Object> describe(NamedStrategy named) {
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("name", named.name());
    ResolvedStrategy version = named.version();
    view.put("source", source(version));
    view.put("settings", EffectiveSettings.of(version));
    view.put("firstWaits", FirstWaits.of(version));
    Engine engine = named.engine();
    if (engine != null) {
      engine.tokens().ifPresent(tokens -> view.put("tokensLeft", Math.floor(tokens * 10) / 10));
      Optional.ofNullable(engine.breaker())
          .ifPresent(breaker -> view.put("circuit", breaker.isOpen() ? "open" : "closed"));
    }
    view.put(
        "methods",
        methods.all().stream()
            .filter(method -> method.strategy().equals(named))
            .map(RetriedMethod::placement)
            .sorted(Comparator.comparing(placement -> placement.site().name()))
            .map(placement -> describe(named, placement))
            .distinct()
            .toList());
    view.put("counts", counts.of(named.name(), null));
    return view;
  }

  private static String source(ResolvedStrategy version) {
    if (version.hasEntry()) {
      return version.waits().bean() == null ? "properties" : "bean and properties";
    }
    return version.waits().bean() == null ? "defaults" : "bean";
  }

  private Map<String, Object> describe(NamedStrategy named, Placement placement) {
    Retryable annotation = placement.annotation();
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("method", placement.site().name());
    view.put("declaredBy", placement.origin().name().toLowerCase(Locale.ROOT));
    view.put("retryOn", Settings.shown(List.of(annotation.retryOn())));
    view.put("doNotRetryOn", Settings.shown(List.of(annotation.doNotRetryOn())));
    view.put("until", annotation.until());
    view.put("fallback", annotation.fallback());
    view.values().removeIf(ObjectUtils::isEmpty);
    view.put("counts", counts.of(named.name(), placement.site().name()));
    return view;
  }
}
