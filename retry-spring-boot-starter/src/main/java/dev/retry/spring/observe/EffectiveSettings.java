package dev.retry.spring.observe;

import dev.retry.Strategy;
import dev.retry.spring.config.Entry;
import dev.retry.spring.config.EntryProperties;
import dev.retry.spring.config.SettingKey;
import dev.retry.spring.config.Settings;
import dev.retry.spring.config.WaitType;
import dev.retry.spring.config.WrittenValue;
import dev.retry.spring.strategy.AppliedSettings;
import dev.retry.spring.strategy.CallKind;
import dev.retry.spring.strategy.ResolvedStrategy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lists each setting that bears on one kind of call, with its value and where that came from. */
final class EffectiveSettings {

  /** These keys are shown even if nobody wrote them, unless retries are off. */
  private static final Set<String> LIMITS =
      Set.of("max-attempts", "give-up-after", "budget", "budget-tokens", "max-retry-after");

  private static final Set<String> ALWAYS = Set.of("retry-on", "do-not-retry-on", "rethrow-last");

  private final AppliedSettings applied;
  private final ResolvedStrategy resolved;
  private final Entry entry;
  private final Map<String, Object> view = new LinkedHashMap<>();

  private EffectiveSettings(AppliedSettings applied) {
    this.applied = applied;
    this.resolved = applied.resolved();
    this.entry = resolved.entry();
  }

  static Map<String, Object> of(AppliedSettings applied) {
    return new EffectiveSettings(applied).list();
  }

  private Map<String, Object> list() {
    Strategy bean = resolved.waits().bean();
    if (bean != null && !resolved.isOff()) {
      put(
          "waits",
          resolved.waits().isUsersFunction() ? "a function of the application" : bean.toString(),
          "the bean " + resolved.name());
    }
    SettingKey.OF_ENTRY.values().stream().filter(this::isShown).forEach(this::put);
    if (applied.kind() == CallKind.STORED_WITH_DEADLINE) {
      put("deadline", "each call has its own", "@Durable");
    }
    WrittenValue off = resolved.settings().switchedOff();
    if (off != null) {
      put("type", WaitType.NEVER, off.place());
    }
    return view;
  }

  private boolean isShown(SettingKey key) {
    String name = key.name();
    WrittenValue written = entry.effective(name);
    EntryProperties values = entry.values();
    boolean hasWaits = !resolved.isOff() && resolved.waits().bean() == null;
    if (name.equals("type")) {
      return hasWaits || resolved.isOff();
    }
    if (ALWAYS.contains(name) || (written != null && written.isOverride())) {
      return true;
    }
    if (WaitType.EXPONENTIAL.keys().contains(name)) {
      return hasWaits && values.type().keys().contains(name);
    }
    if (resolved.isOff() && LIMITS.contains(name)) {
      return false;
    }
    if (name.equals("max-queue-time")) {
      return applied.applies(name)
          && (written != null || values.maxConcurrent() != null || values.shareRetryAfter());
    }
    SettingKey needed = key.needs();
    return needed != null
        ? needed.valueIn(values) != null && applied.applies(name)
        : written != null || LIMITS.contains(name);
  }

  private void put(SettingKey key) {
    String name = key.name();
    WrittenValue written = entry.effective(name);
    if (!applied.applies(name)) {
      put(
          name,
          name.equals("max-retry-after") ? AppliedSettings.STORED_RETRY_AFTER : null,
          written == null ? "default" : "default, as stored calls ignore " + written.place());
      return;
    }
    switch (name) {
      // An empty list would read as "nothing is retried".
      case "retry-on" -> putTypes(name, applied.filters().retryOn(), List.of(Exception.class));
      case "do-not-retry-on" -> putTypes(name, applied.filters().doNotRetryOn(), List.of());
      default ->
          put(name, resolved.waits().valueOf(key), written == null ? "default" : written.place());
    }
  }

  private void putTypes(
      String key, Map<Class<? extends Throwable>, String> places, List<Class<?>> unwritten) {
    WrittenValue written = entry.effective(key);
    if (places.isEmpty()) {
      put(key, unwritten, written == null ? "default" : written.place());
    } else {
      put(
          key,
          places.keySet(),
          places.values().stream().distinct().collect(Collectors.joining(" and ")));
    }
  }

  private void put(String key, @Nullable Object value, String from) {
    Map<String, Object> both = new LinkedHashMap<>();
    both.put("value", Settings.shown(value));
    both.put("from", from);
    view.put(key, both);
  }
}
