package dev.retry.spring.observe;

import dev.retry.Strategy;
import dev.retry.internal.policy.BuiltInStrategy;
import dev.retry.spring.config.Entry;
import dev.retry.spring.config.FailureFilters;
import dev.retry.spring.config.SettingKey;
import dev.retry.spring.config.Settings;
import dev.retry.spring.config.WaitType;
import dev.retry.spring.config.WrittenValue;
import dev.retry.spring.strategy.ResolvedStrategy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Each setting that bears on a strategy, with its value and where that came from. */
final class EffectiveSettings {

  /** Shown although nobody wrote them, unless retries are off. */
  private static final Set<String> LIMITS =
      Set.of("max-attempts", "give-up-after", "budget", "budget-tokens", "max-retry-after");

  private static final Set<String> ALWAYS = Set.of("retry-on", "do-not-retry-on", "rethrow-last");

  private final ResolvedStrategy version;
  private final Entry entry;
  private final Map<String, Object> view = new LinkedHashMap<>();

  private EffectiveSettings(ResolvedStrategy version) {
    this.version = version;
    this.entry = version.entry();
  }

  static Map<String, Object> of(ResolvedStrategy version) {
    var shown = new EffectiveSettings(version);
    Strategy bean = version.waits().bean();
    if (bean != null && !version.isOff()) {
      shown.put(
          "waits",
          bean instanceof BuiltInStrategy ? bean.toString() : "a function of the application",
          "the bean " + version.name());
    }
    SettingKey.OF_ENTRY.values().stream().filter(shown::bearsOnIt).forEach(shown::put);
    WrittenValue off = version.settings().switchedOff();
    if (off != null) {
      shown.put("type", WaitType.NEVER, off.place());
    }
    return shown.view;
  }

  private boolean bearsOnIt(SettingKey key) {
    String name = key.name();
    WrittenValue setting = entry.effective(name);
    boolean hasWaits = !version.isOff() && version.waits().bean() == null;
    if (name.equals("type")) {
      return hasWaits || version.isOff();
    }
    if (ALWAYS.contains(name) || (setting != null && setting.isOverride())) {
      return true;
    }
    if (WaitType.EXPONENTIAL.keys().contains(name)) {
      return hasWaits && entry.values().type().keys().contains(name);
    }
    if (version.isOff() && LIMITS.contains(name)) {
      return false;
    }
    SettingKey needed = key.needs();
    return needed != null
        ? needed.valueIn(entry.values()) != null
        : setting != null || LIMITS.contains(name);
  }

  private void put(SettingKey key) {
    String name = key.name();
    WrittenValue setting = entry.effective(name);
    String from = setting == null ? "default" : setting.place();
    switch (name) {
      // An empty list would read as "nothing is retried".
      case "retry-on" ->
          putTypes(name, new FailureFilters(entry).retryOn(), List.of(Exception.class));
      case "do-not-retry-on" -> putTypes(name, new FailureFilters(entry).doNotRetryOn(), List.of());
      default -> put(name, version.waits().valueOf(key), from);
    }
  }

  private void putTypes(
      String key, Map<Class<? extends Throwable>, String> placed, List<Class<?>> unwritten) {
    WrittenValue setting = entry.effective(key);
    if (placed.isEmpty()) {
      put(key, unwritten, setting == null ? "default" : setting.place());
    } else {
      put(
          key,
          placed.keySet(),
          placed.values().stream().distinct().collect(Collectors.joining(" and ")));
    }
  }

  private void put(String key, @Nullable Object value, String from) {
    Map<String, Object> both = new LinkedHashMap<>();
    both.put("value", Settings.shown(value));
    both.put("from", from);
    view.put(key, both);
  }
}
