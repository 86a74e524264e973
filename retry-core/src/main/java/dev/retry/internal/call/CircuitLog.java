package dev.retry.internal.call;

import dev.retry.internal.limit.Dependencies;
import dev.retry.internal.limit.Dependency;
import dev.retry.internal.policy.Policy;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** Logs that a circuit has opened or closed. The keys of a strategy share one warning a minute. */
final class CircuitLog {

  private CircuitLog() {}

  /** Writes one line. The change is the end of a sentence about the circuit. */
  static void write(
      Policy policy,
      @Nullable Dependencies strategy,
      @Nullable Dependency dependency,
      boolean isOpen,
      String change) {
    String key = dependency == null || policy.usersCircuit != null ? null : dependency.shownKey();
    Level level = isOpen ? Level.WARNING : Level.INFO;
    if (key == null || strategy == null) {
      policy.log.accept(level, "The circuit of " + policy.name + " " + change + ".");
      return;
    }
    String line = "The circuit of " + policy.name + " for the key \"" + key + "\" " + change + ".";
    int heldBack = isOpen ? strategy.takeTurnToWarn() : 0;
    policy.log.accept(
        heldBack < 0 ? Level.DEBUG : level,
        heldBack > 0 ? line + " Warnings on keys held back since the last one: " + heldBack : line);
  }
}
