package dev.retry;

import dev.retry.internal.call.BlockingLoop;
import dev.retry.internal.call.LambdaInvoker;
import dev.retry.internal.call.RetryEngine;
import dev.retry.internal.policy.ArgumentChecks;
import dev.retry.internal.policy.ConstantStrategy;
import dev.retry.internal.policy.ExponentialStrategy;
import dev.retry.internal.policy.LinearStrategy;
import dev.retry.internal.policy.MaxAttemptsStrategy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A function from the number of the attempt that just failed to the wait before the next one.
 * Strategies hold no state, so one instance serves all threads.
 *
 * <pre>{@code
 * Strategy strategy = maxAttempts(5, exponential(ofMillis(100), ofSeconds(30)));
 * User user = strategy.call(() -> api.fetch(id));
 *
 * Strategy custom = attempt -> attempt >= 3 ? Strategy.STOP : ofMillis(200L * attempt);
 * }</pre>
 *
 * <p>Only {@link #maxAttempts}, {@link #maxRetries} and {@link #never} ever stop. The factories
 * throw {@link IllegalArgumentException} for a bad argument; the strategies that they return never
 * throw.
 */
@FunctionalInterface
public interface Strategy {

  /** Says to give up. Any other negative duration says the same. */
  Duration STOP = Duration.ofMillis(-1);

  /**
   * Returns the wait before the next attempt: zero to retry at once, negative to stop.
   *
   * @param attempt 1 after the first failure
   */
  Duration next(int attempt);

  /** Does what {@code Retry.of(this).call(operation)} does. */
  default <T extends @Nullable Object, E extends Exception> T call(Retry.Operation<T, E> operation)
      throws E {
    return BlockingLoop.callLambda(RetryEngine.PLAIN, this, LambdaInvoker.CALL, operation);
  }

  /** Does what {@code Retry.of(this).run(action)} does. */
  default <E extends Exception> void run(Retry.Action<E> action) throws E {
    BlockingLoop.callLambda(RetryEngine.PLAIN, this, LambdaInvoker.RUN, action);
  }

  /** Waits a random time up to a ceiling that starts at {@code base} and doubles to {@code cap}. */
  static Strategy exponential(Duration base, Duration cap) {
    return exponential(base, cap, 2, Jitter.FULL);
  }

  /**
   * After failure {@code n}, waits {@code min(cap, base × factor^(n−1))}, shortened by the jitter.
   *
   * @param factor at least 1
   */
  static Strategy exponential(Duration base, Duration cap, double factor, Jitter jitter) {
    return new ExponentialStrategy(base, cap, factor, jitter);
  }

  /** Waits the same time after every failure. */
  static Strategy constant(Duration delay) {
    return new ConstantStrategy(ArgumentChecks.notNegative("delay", delay));
  }

  /** After failure {@code n}, waits {@code base × n}. */
  static Strategy linear(Duration base) {
    return new LinearStrategy(ArgumentChecks.notNegative("base", base));
  }

  /** Stops at the first failure. */
  static Strategy never() {
    return new ConstantStrategy(STOP);
  }

  /** Retries at once, for ever. */
  static Strategy always() {
    return new ConstantStrategy(Duration.ZERO);
  }

  /** Waits as {@code strategy} does, but stops after {@code attempts} calls in all (at least 1). */
  static Strategy maxAttempts(int attempts, Strategy strategy) {
    ArgumentChecks.require(attempts >= 1, "maxAttempts", "at least 1", attempts);
    return new MaxAttemptsStrategy(attempts, ArgumentChecks.notNull("strategy", strategy));
  }

  /** Is {@code maxAttempts(retries + 1, strategy)}. A negative number means no limit. */
  static Strategy maxRetries(int retries, Strategy strategy) {
    ArgumentChecks.notNull("strategy", strategy);
    return retries < 0 ? strategy : new MaxAttemptsStrategy(retries + 1L, strategy);
  }
}
