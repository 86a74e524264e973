package dev.retry.spring.observe;

import dev.retry.internal.Engine;
import dev.retry.internal.limit.Circuit;
import dev.retry.internal.limit.Dependencies;
import dev.retry.internal.limit.Limits;
import dev.retry.spring.strategy.NamedStrategy;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the state of a strategy's circuit, pause and keys, for the gauges and the endpoint. */
record CircuitAndKeys(NamedStrategy named) {

  private static final int KEYS_LISTED = 100;

  private Limits limits() {
    return named.dependencies().limits();
  }

  /** Asks the engine, because a customizer may have given the strategy a breaker of its own. */
  private @Nullable Circuit circuit() {
    Engine engine = named.engine();
    return engine == null ? null : engine.breaker();
  }

  boolean hasCircuit() {
    return limits().forcedOpen() || circuit() != null;
  }

  /** Whether the circuit of the calls without a key is open. */
  boolean isOpen() {
    Circuit circuit = circuit();
    return limits().forcedOpen() || (circuit != null && circuit.isOpen());
  }

  /** Whether a key can be open or paused by itself. */
  boolean watchesKeys() {
    return limits().breaker() != null || limits().shareRetryAfter();
  }

  void addTo(Map<String, Object> view) {
    Dependencies state = named.dependencies();
    if (hasCircuit()) {
      view.put("circuit", isOpen() ? "open" : "closed");
    }
    if (limits().shareRetryAfter()) {
      view.put("paused", state.withoutKey().isPaused());
    }
    if (watchesKeys()) {
      view.put(
          "keys",
          state.troubledKeys(KEYS_LISTED).stream()
              .map(key -> Map.of("key", key.key(), "state", key.open() ? "open" : "paused"))
              .toList());
      view.put("keyCounts", Map.of("open", state.countOpen(), "paused", state.countPaused()));
    }
  }
}
