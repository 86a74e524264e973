package dev.retry.spring.strategy;

import static java.util.stream.Collectors.joining;

import dev.retry.internal.time.Durations;
import dev.retry.internal.time.Threads;
import dev.retry.spring.RetrySettings;
import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Problems;
import dev.retry.spring.config.SettingKey;
import dev.retry.spring.config.Settings;
import dev.retry.spring.config.Spelling;
import dev.retry.spring.config.WrittenValue;
import dev.retry.spring.config.read.RawProperty;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.event.SmartApplicationListener;
import org.springframework.util.Assert;

/**
 * The {@link RetrySettings} bean. It keeps the properties as they were last read, and the overrides
 * on top of them.
 */
public final class LiveSettings implements RetrySettings, SmartApplicationListener, DisposableBean {

  private static final String REFRESH_EVENT =
      "org.springframework.cloud.context.environment.EnvironmentChangeEvent";
  private static final int LONGEST_VALUE = 4000;

  /**
   * Identifies an override by the declared name of its strategy and the canonical form of its key.
   */
  private record Slot(String name, String key) {}

  private final StrategyRegistry strategies;
  private final ChangeLog changes;
  private final Map<Slot, Future<?>> timers = new HashMap<>();
  private Map<Slot, RawProperty> overrides = Map.of();

  /** An override does not read the sources again, so that a typo in a file cannot block it. */
  private List<RawProperty> sources;

  public LiveSettings(StrategyRegistry strategies) {
    this.strategies = strategies;
    this.changes = new ChangeLog(strategies);
    this.sources = strategies.writtenAtStart();
  }

  @Override
  public void reload() {
    synchronized (strategies.lock()) {
      List<RawProperty> now = strategies.writtenNow();
      if (!overrides.isEmpty()) {
        // The sources must be valid by themselves, because an override that hides a mistake will
        // end.
        var unused = strategies.prepare(now);
      }
      change(now, overrides);
    }
  }

  @Override
  public void override(String name, String key, String value) {
    set(name, key, value, null);
  }

  @Override
  public void override(String name, String key, String value, Duration expiresIn) {
    Assert.isTrue(
        expiresIn != null && expiresIn.compareTo(Duration.ZERO) > 0,
        () -> "expiresIn must be positive, but is " + expiresIn);
    set(name, key, value, Duration.ofNanos(Durations.nanos(expiresIn)));
  }

  private void set(String name, String key, String value, @Nullable Duration expiresIn) {
    requireLine("key", key, Spelling.LONGEST);
    requireLine("value", value, LONGEST_VALUE);
    Assert.hasText(key, "key must name a key of a strategy, such as max-attempts");
    synchronized (strategies.lock()) {
      var slot = new Slot(strategies.get(name).name(), Spelling.canonical(key));
      SettingKey known = SettingKey.find(key);
      if (known != null && known.isFixed()) {
        Logs.RETRY.warn(
            "The override of %s on %s is ignored: it is only read at start-up."
                .formatted(known.name(), slot.name()));
        return;
      }
      String origin =
          WrittenValue.originOfOverride(expiresIn == null ? null : Instant.now().plus(expiresIn));

      RawProperty override = RawProperty.override(slot.name(), key.strip(), value, origin);
      Map<Slot, RawProperty> next = new LinkedHashMap<>(overrides);
      next.put(slot, override);
      change(sources, next);
      stopTimer(slot);
      if (expiresIn != null) {
        startTimer(slot, expiresIn, () -> expire(slot, override, false));
      }
    }
  }

  /** Refuses a text that could not go into a log as it is. */
  private static void requireLine(String what, String text, int longest) {
    Assert.notNull(text, what + " must not be null");
    if (text.length() > longest || Spelling.CONTROL.matcher(text.strip()).find()) {
      var problems = new Problems();
      problems.add(
          "The " + what + " of an override cannot be \"" + Spelling.brief(text) + "\".",
          "Write one line of at most " + longest + " characters.");
      throw new IllegalArgumentException(problems.report());
    }
  }

  @Override
  public void reset(String name) {
    synchronized (strategies.lock()) {
      String own = strategies.get(name).name();
      Map<Slot, RawProperty> next = new LinkedHashMap<>(overrides);
      next.keySet().removeIf(slot -> slot.name().equals(own));
      change(sources, next);
    }
  }

  @SuppressWarnings("ReferenceEquality") // An equal override may have been set since.
  private void expire(Slot slot, RawProperty override, boolean hasFailed) {
    synchronized (strategies.lock()) {
      if (overrides.get(slot) != override) {
        return;
      }
      Map<Slot, RawProperty> others = new LinkedHashMap<>(overrides);
      others.remove(slot);
      try {
        Problems problems = strategies.problemsOf(over(sources, others));
        Map<Slot, RawProperty> kept = problems.isEmpty() ? others : validOf(others);
        change(sources, kept);
        if (!problems.isEmpty()) {
          others.keySet().removeAll(kept.keySet());
          Logs.RETRY.warn(
              "%s has expired, and takes along %s. %s"
                  .formatted(
                      override.place(),
                      others.values().stream().map(RawProperty::place).collect(joining(", ")),
                      problems.report()));
        }
      } catch (RuntimeException failed) {
        if (!hasFailed) {
          Logs.RETRY.warn(
              override.place() + " has expired, but stays until it can be removed: " + failed);
        }
        startTimer(slot, Duration.ofSeconds(1), () -> expire(slot, override, true));
      }
    }
  }

  /**
   * Returns the overrides that are still valid together. It makes several passes, because an
   * override may need another that was set after it.
   */
  private Map<Slot, RawProperty> validOf(Map<Slot, RawProperty> candidates) {
    Map<Slot, RawProperty> kept = new LinkedHashMap<>();
    for (int before = -1; kept.size() > before; ) {
      before = kept.size();
      candidates.forEach(
          (slot, override) -> {
            if (kept.putIfAbsent(slot, override) == null
                && !strategies.problemsOf(over(sources, kept)).isEmpty()) {
              kept.remove(slot);
            }
          });
    }
    return kept;
  }

  /**
   * Runs the task on a worker, because the timer's thread must not wait for the lock or run a
   * customizer.
   */
  private void startTimer(Slot slot, Duration wait, Runnable task) {
    timers.put(slot, Threads.schedule(wait.toNanos(), () -> Threads.execute(task)));
  }

  private void stopTimer(Slot slot) {
    Future<?> timer = timers.remove(slot);
    if (timer != null) {
      timer.cancel(false);
    }
  }

  private void change(List<RawProperty> nextSources, Map<Slot, RawProperty> nextOverrides) {
    Settings before = strategies.settings();
    strategies.prepare(over(nextSources, nextOverrides)).run();
    changes.log(before, sources, nextSources);
    sources = nextSources;
    overrides = nextOverrides;
    List.copyOf(timers.keySet()).stream()
        .filter(slot -> !overrides.containsKey(slot))
        .forEach(this::stopTimer);
  }

  private static List<RawProperty> over(
      List<RawProperty> sources, Map<Slot, RawProperty> overrides) {
    return Stream.concat(overrides.values().stream(), sources.stream()).toList();
  }

  /** Recognises the refresh event by name, because Spring Cloud may not be on the class path. */
  @Override
  public boolean supportsEventType(Class<? extends ApplicationEvent> event) {
    Class<?> type = event;
    while (type != null && !type.getName().equals(REFRESH_EVENT)) {
      type = type.getSuperclass();
    }
    return type != null;
  }

  @Override
  public void onApplicationEvent(ApplicationEvent event) {
    try {
      reload();
    } catch (RuntimeException refused) {
      // The publisher is refreshing other things too, so the failure must not reach it.
      Logs.RETRY.warn(
          "The old retry settings stay. " + refused.getMessage(),
          refused instanceof IllegalArgumentException ? null : refused);
    }
  }

  @Override
  public void destroy() {
    synchronized (strategies.lock()) {
      List.copyOf(timers.keySet()).forEach(this::stopTimer);
      overrides = Map.of(); // An expiry that is under way must not start its timer again.
    }
  }
}
