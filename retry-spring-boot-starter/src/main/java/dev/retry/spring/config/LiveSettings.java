package dev.retry.spring.config;

import dev.retry.internal.Durations;
import dev.retry.internal.Threads;
import dev.retry.spring.RetrySettings;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.event.SmartApplicationListener;
import org.springframework.util.Assert;

/** The {@link RetrySettings} bean: the sources as they were last read, and the overrides on top. */
public final class LiveSettings implements RetrySettings, SmartApplicationListener, DisposableBean {

  private static final String REFRESH_EVENT =
      "org.springframework.cloud.context.environment.EnvironmentChangeEvent";
  private static final int LONGEST_VALUE = 4000;

  /** The name is a strategy's own, and the key is canonical. */
  private record Slot(String name, String key) {}

  private final Strategies strategies;
  private final Map<Slot, Future<?>> timers = new HashMap<>();
  private Map<Slot, Written> overrides = Map.of();

  /** An override does not read the sources again, so that a typo in a file cannot block it. */
  private List<Written> sources;

  public LiveSettings(Strategies strategies) {
    this.strategies = strategies;
    this.sources = strategies.writtenAtStart();
  }

  @Override
  public void reload() {
    synchronized (strategies.lock()) {
      List<Written> now = strategies.writtenNow();
      if (!overrides.isEmpty()) {
        // They must hold by themselves: an override that hides a mistake will end.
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
      Key known = Key.find(key);
      if (known != null && known.isFixed()) {
        Logs.RETRY.warn(
            "The override of %s on %s is ignored: it is only read at start-up."
                .formatted(known.name(), slot.name()));
        return;
      }
      String origin =
          expiresIn == null
              ? "override"
              : "override, expires at "
                  + Instant.now().plus(expiresIn).truncatedTo(ChronoUnit.SECONDS);
      Written override = Written.override(slot.name(), key, value, origin);
      Map<Slot, Written> next = new LinkedHashMap<>(overrides);
      next.put(slot, override);
      change(sources, next);
      stopTimer(slot);
      if (expiresIn != null) {
        // The timer's thread must not wait for the lock, or run a customizer.
        timers.put(
            slot,
            Threads.schedule(
                expiresIn.toNanos(), () -> Threads.execute(() -> expire(slot, override))));
      }
    }
  }

  /** What passes here can go into a log as it is. */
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
      remove(slot -> slot.name().equals(own));
    }
  }

  @SuppressWarnings(
      "ReferenceEquality") // An equal one may have been set since, with its own timer.
  private void expire(Slot slot, Written override) {
    synchronized (strategies.lock()) {
      if (overrides.get(slot) != override) {
        return;
      }
      // It has to end, even if that takes others along that are not valid without it.
      for (Predicate<Slot> ending :
          List.<Predicate<Slot>>of(
              slot::equals, other -> other.name().equals(slot.name()), other -> true)) {
        try {
          remove(ending);
          return;
        } catch (RuntimeException refused) {
          Logs.RETRY.warn(
              override.place()
                  + " has expired. Other overrides that need it end too. "
                  + refused.getMessage());
        }
      }
    }
  }

  private void remove(Predicate<Slot> ending) {
    Map<Slot, Written> next = new LinkedHashMap<>(overrides);
    next.keySet().removeIf(ending);
    change(sources, next);
    List.copyOf(timers.keySet()).stream().filter(ending).forEach(this::stopTimer);
  }

  private void stopTimer(Slot slot) {
    Future<?> timer = timers.remove(slot);
    if (timer != null) {
      timer.cancel(false);
    }
  }

  private void change(List<Written> nextSources, Map<Slot, Written> nextOverrides) {
    Settings before = strategies.settings();
    strategies
        .prepare(Stream.concat(nextOverrides.values().stream(), nextSources.stream()).toList())
        .run();
    sources = nextSources;
    overrides = nextOverrides;
    log(before, strategies.settings());
  }

  private void log(Settings before, Settings after) {
    Set<String> sections = new LinkedHashSet<>(after.written().keySet());
    sections.addAll(before.written().keySet());
    for (String section : sections) {
      for (Key key : (section.equals(Settings.ROOT) ? Key.OF_ROOT : Key.OF_ENTRY).values()) {
        Setting was = before.writtenUnder(section).get(key);
        Setting now = after.writtenUnder(section).get(key);
        if (!Objects.equals(essence(was), essence(now))) {
          Logs.RETRY.info(
              "%s has changed from %s to %s (%s)"
                  .formatted(
                      Objects.requireNonNullElse(now, was).property(),
                      valueIn(before, section, key),
                      valueIn(after, section, key),
                      now == null ? "no longer set" : now.origin()));
        }
      }
    }
    if (after.isWritable() && !before.isWritable() && !strategies.atStart().isWritable()) {
      Logs.RETRY.warn(
          "retry.endpoint.writable is true now, but the endpoint only gains its write operations at start-up.");
    }
  }

  /** A line that has only moved in its file is no change; an override that is renewed is one. */
  private static @Nullable Object essence(@Nullable Setting setting) {
    return setting == null || setting.isOverride() ? setting : setting.text();
  }

  private Object valueIn(Settings settings, String section, Key key) {
    return Settings.shown(
        section.equals(Settings.ROOT)
            ? key.valueIn(settings.root())
            : strategies.waits(section, settings).valueOf(key));
  }

  /** By name, as Spring Cloud may be absent. */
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
      // Whoever published it is refreshing other things too.
      Logs.RETRY.warn(
          "The old retry settings stay. " + refused.getMessage(),
          refused instanceof IllegalArgumentException ? null : refused);
    }
  }

  @Override
  public void destroy() {
    synchronized (strategies.lock()) {
      List.copyOf(timers.keySet()).forEach(this::stopTimer);
    }
  }
}
