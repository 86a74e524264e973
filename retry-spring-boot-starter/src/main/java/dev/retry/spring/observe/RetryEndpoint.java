package dev.retry.spring.observe;

import dev.retry.internal.Engine;
import dev.retry.spring.Retryable;
import dev.retry.spring.config.Entry;
import dev.retry.spring.config.SettingKey;
import dev.retry.spring.config.Settings;
import dev.retry.spring.config.WrittenValue;
import dev.retry.spring.method.RetriedMethod;
import dev.retry.spring.method.RetriedMethods;
import dev.retry.spring.method.RetryDeclaration;
import dev.retry.spring.strategy.AppliedSettings;
import dev.retry.spring.strategy.CallKind;
import dev.retry.spring.strategy.NamedStrategy;
import dev.retry.spring.strategy.ResolvedStrategy;
import dev.retry.spring.strategy.StrategyRegistry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.util.ObjectUtils;

/**
 * Shows what each strategy and method will really do, and where each of its settings comes from.
 */
@Endpoint(id = "retry")
public final class RetryEndpoint {

  private final StrategyRegistry strategies;
  private final RetriedMethods methods;
  private final CallCounts counts;
  private final Iterable<EndpointSection> sections;
  private final InstanceView instance;

  RetryEndpoint(
      StrategyRegistry strategies,
      RetriedMethods methods,
      CallCounts counts,
      Iterable<EndpointSection> sections,
      InstanceView instance) {
    this.instance = instance;
    this.strategies = strategies;
    this.methods = methods;
    this.counts = counts;
    this.sections = sections;
  }

  @ReadOperation
  public Map<String, Object> strategies() {
    Map<String, Object> all = new LinkedHashMap<>();
    Map<String, Object> details = new LinkedHashMap<>();
    for (NamedStrategy named : strategies.all()) {
      all.put(named.name(), describe(named));
      details.put(named.name(), details(named));
    }
    Map<String, Object> view = new LinkedHashMap<>(Map.of("strategies", all));
    sections.forEach(section -> view.put(section.name(), section.values()));
    view.put("details", details);
    instance.addTo(view);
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
    ResolvedStrategy resolved = named.resolved();
    view.put("source", source(resolved));
    AppliedSettings applied = resolved.appliedTo(mainKind(named));
    view.putAll(describe(applied));
    CallKind stored = storedKind(named);
    if (!applied.isStored() && stored != null) {
      view.put("storedCalls", describe(resolved.appliedTo(stored)));
    }

    Engine engine = named.engine();
    if (engine != null
        && (applied.applies("budget") || named.dependencies().limits().budget() == null)) {
      engine.tokens().ifPresent(tokens -> view.put("tokensLeft", Math.floor(tokens * 10) / 10));
    }
    new CircuitAndKeys(named).addTo(view);

    view.put(
        "methods",
        methods.all().stream()
            .filter(method -> method.strategy().equals(named))
            .map(RetriedMethod::placement)
            .sorted(Comparator.comparing(placement -> placement.beanMethod().name()))
            .map(placement -> describe(named, placement))
            .distinct()
            .toList());
    view.put("counts", counts.sum(named.name(), null).view());
    return view;
  }

  /** A strategy that only durable methods use is shown as it applies to them. */
  private static CallKind mainKind(NamedStrategy named) {
    CallKind stored = storedKind(named);
    return stored == null || named.kindsInUse().contains(CallKind.WAITING)
        ? CallKind.WAITING
        : stored;
  }

  private static @Nullable CallKind storedKind(NamedStrategy named) {
    return Stream.of(CallKind.STORED, CallKind.STORED_WITH_DEADLINE)
        .filter(named.kindsInUse()::contains)
        .findFirst()
        .orElse(null);
  }

  private static Map<String, Object> describe(AppliedSettings applied) {
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("settings", EffectiveSettings.of(applied));
    view.put("firstWaits", FirstWaits.asText(applied));
    return view;
  }

  /**
   * Gives figures in the form that a program needs, where the strategy itself has texts for people.
   */
  private Map<String, Object> details(NamedStrategy named) {
    ResolvedStrategy resolved = named.resolved();
    CallCounts.Sums sums = counts.sum(named.name(), null);
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("calls", sums.calls());
    view.put("retries", sums.retries());
    view.put("failures", sums.failures());
    view.put("off", resolved.isOff());
    view.put("overrides", overrides(resolved.entry()));
    view.put("waits", FirstWaits.asNumbers(resolved.appliedTo(mainKind(named))));
    return view;
  }

  private static List<Map<String, @Nullable String>> overrides(Entry entry) {
    List<Map<String, @Nullable String>> overrides = new ArrayList<>();
    for (SettingKey key : SettingKey.OF_ENTRY.values()) {
      WrittenValue written = entry.own(key.name());
      if (written != null && written.isOverride()) {
        Map<String, @Nullable String> view = new LinkedHashMap<>();
        view.put("key", key.name());
        view.put("value", written.text());
        view.put("expiresAt", written.expiry());
        overrides.add(view);
      }
    }
    return overrides;
  }

  private static String source(ResolvedStrategy resolved) {
    if (resolved.hasEntry()) {
      return resolved.waits().bean() == null ? "properties" : "bean and properties";
    }
    return resolved.waits().bean() == null ? "defaults" : "bean";
  }

  private Map<String, Object> describe(NamedStrategy named, RetryDeclaration placement) {
    Retryable annotation = placement.annotation();
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("method", placement.beanMethod().name());
    view.put("declaredBy", placement.origin().name().toLowerCase(Locale.ROOT));
    view.put("retryOn", Settings.shown(List.of(annotation.retryOn())));
    view.put("doNotRetryOn", Settings.shown(List.of(annotation.doNotRetryOn())));
    view.put("key", annotation.key());
    view.put("until", annotation.until());
    view.put("fallback", annotation.fallback());
    view.values().removeIf(ObjectUtils::isEmpty);
    view.put("counts", counts.sum(named.name(), placement.beanMethod().name()).view());
    return view;
  }
}
