package dev.retry.spring.observe;

import dev.retry.spring.config.SettingKey;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;

/** Tells a reader of the endpoint which instance answers, and what a request may change there. */
final class InstanceView {

  private final Environment environment;
  private final BooleanSupplier writable;
  private final Instant startedAt = Instant.now();

  InstanceView(Environment environment, BooleanSupplier writable) {
    this.environment = environment;
    this.writable = writable;
  }

  void addTo(Map<String, Object> view) {
    Map<String, @Nullable Object> instance = new LinkedHashMap<>();
    instance.put("application", environment.getProperty("spring.application.name"));
    // Asking the JDK for the host's name can block for seconds on a name server.
    instance.put("host", environment.getProperty("HOSTNAME"));
    instance.put("pid", ProcessHandle.current().pid());
    instance.put("startedAt", startedAt.toString());
    view.put("instance", instance);
    view.put("now", Instant.now().toString());
    view.put("writable", writable.getAsBoolean());
    view.put(
        "entryKeys", SettingKey.OF_ENTRY.values().stream().map(InstanceView::describe).toList());
  }

  private static Map<String, Object> describe(SettingKey key) {
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("key", key.name());
    view.put("overridable", key.isOpenToRequests());
    view.put("hint", key.cure());
    view.put("choices", key.choices());
    return view;
  }
}
