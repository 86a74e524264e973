package dev.retry.internal.call;

import dev.retry.internal.limit.Circuit;
import dev.retry.internal.limit.Dependencies;
import dev.retry.internal.limit.Dependency;
import dev.retry.internal.limit.Hold;
import dev.retry.internal.limit.Readiness;
import dev.retry.internal.limit.TokenBucket;
import dev.retry.internal.policy.Policy;
import org.jspecify.annotations.Nullable;

/**
 * Says which limits apply to the calls of a policy, for code that has no {@link Admission}. A
 * budget or circuit that the user gave to the builder takes the place of the strategy's.
 */
final class ApplicableLimits {

  private ApplicableLimits() {}

  /** The permit of the circuit that applies, or null if there is none or it is open. */
  static Circuit.@Nullable Permit closedCircuitPermit(
      Policy policy, @Nullable Dependency dependency) {
    Circuit circuit = circuitOf(policy, dependency);
    return circuit == null ? null : circuit.permitIfClosed();
  }

  /**
   * Whether anything could refuse or delay a first attempt. If not, it starts without asking.
   *
   * @param permit the result of {@link #closedCircuitPermit}
   */
  static boolean limitFirstAttempt(
      Policy policy, @Nullable Dependency dependency, Circuit.@Nullable Permit permit) {
    return (permit == null && circuitOf(policy, dependency) != null)
        || (dependency != null && dependency.limits().limitsFirstAttempts());
  }

  /** Whether anything could refuse or delay any attempt. */
  static boolean limitAnything(Policy policy, @Nullable Dependencies strategy) {
    Dependency withoutKey = strategy == null ? null : strategy.withoutKey();
    return limitFirstAttempt(policy, withoutKey, null) || budgetOf(policy, withoutKey) != null;
  }

  static @Nullable TokenBucket budgetOf(Policy policy, @Nullable Dependency dependency) {
    return policy.usersBudget != null || dependency == null || !policy.usesBudget
        ? policy.usersBudget
        : dependency.budget();
  }

  static @Nullable Circuit circuitOf(Policy policy, @Nullable Dependency dependency) {
    return policy.usersCircuit != null || dependency == null
        ? policy.usersCircuit
        : dependency.circuit();
  }

  /**
   * Tells the circuit and the budget that an attempt which started without asking has succeeded.
   */
  static void succeeded(
      Policy policy, @Nullable Dependency dependency, Circuit.@Nullable Permit permit) {
    if (permit != null) {
      Circuit circuit = circuitOf(policy, dependency);
      if (circuit != null) {
        circuit.count(permit, false, policy.clock); // A success never opens a closed circuit.
      }
    }
    reward(policy, dependency);
  }

  /** Tells the budget that applies, if any, that a call has succeeded. */
  static void reward(Policy policy, @Nullable Dependency dependency) {
    TokenBucket budget = budgetOf(policy, dependency);
    if (budget != null) {
      budget.reward(policy.clock);
    }
  }

  /**
   * What {@link Admission#askWithoutWaiting} would answer for the stored calls of a key.
   *
   * @param onChange null if the caller only looks, so that no place is kept for it
   */
  static Readiness readiness(
      Policy policy,
      @Nullable Dependencies strategy,
      @Nullable String key,
      @Nullable Runnable onChange) {
    if (policy.shutdown != null && policy.shutdown.hasBegun()) {
      return Readiness.held(Hold.of(Hold.Reason.SHUTDOWN));
    }
    Readiness ready =
        policy.off ? Readiness.retriesHeld(Hold.of(Hold.Reason.RETRIES_OFF)) : Readiness.FREE;
    if (!limitAnything(policy, strategy)) {
      return ready;
    }
    Dependency dependency = strategy == null ? null : strategy.retain(key);
    try {
      return ready.and(readinessOf(policy, dependency, onChange));
    } finally {
      if (dependency != null) {
        dependency.release();
      }
    }
  }

  private static Readiness readinessOf(
      Policy policy, @Nullable Dependency dependency, @Nullable Runnable onChange) {
    if (dependency != null && dependency.limits().forcedOpen()) {
      return Readiness.held(Hold.of(Hold.Reason.FORCED_OPEN));
    }
    Circuit breaker = circuitOf(policy, dependency);
    Readiness ready = breaker == null ? Readiness.FREE : breaker.readiness(policy.clock);
    if (dependency != null && breaker != null && breaker.isOpen() && onChange != null) {
      dependency.whenCircuitCloses(onChange);
    }
    TokenBucket budget = budgetOf(policy, dependency);
    ready = budget == null ? ready : ready.and(budget.readiness(policy.clock));
    return dependency == null || ready.firstAttempts() == 0
        ? ready
        : ready.and(dependency.placesForStoredCalls(policy.maxRetryAfter, onChange));
  }
}
