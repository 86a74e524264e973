package dev.retry.internal;

import dev.retry.Retry;
import dev.retry.internal.limit.Circuit;
import dev.retry.internal.limit.Dependencies;
import dev.retry.internal.limit.Hold;
import dev.retry.internal.limit.Readiness;
import dev.retry.internal.policy.Decision;
import dev.retry.internal.policy.Policy;
import dev.retry.internal.spi.AsyncCall;
import dev.retry.internal.spi.AttemptCounts;
import dev.retry.internal.spi.CallerContext;
import dev.retry.internal.spi.Channel;
import dev.retry.internal.spi.Invoker;
import dev.retry.internal.spi.StepResult;
import dev.retry.internal.spi.StoredCallProgress;
import java.time.Duration;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The inside of one {@link Retry}, as the starters use it: its settings, and the ways to run an
 * operation under them.
 */
public interface Engine {

  static Engine of(Retry retry) {
    return ((Shell) retry).engine;
  }

  // Calls that wait in memory.

  /** Runs a blocking call, and throws whatever the operation throws. */
  <A> @Nullable Object call(Invoker<A> invoker, A operation);

  /** Starts a call whose operation returns a {@code CompletionStage}. */
  <A> CompletableFuture<?> callAsync(Invoker<A> invoker, A operation);

  /** Prepares a call for any other asynchronous type. */
  <A> AsyncCall prepare(Invoker<A> invoker, A operation, Channel channel, CallerContext context);

  // Calls that wait in a table. None of these methods waits or throws.

  /**
   * Tells how many stored calls of a key could start now. Nothing is taken, but if no place is
   * free, the next place that is their turn is kept for half a second.
   *
   * @param onChange runs once when such a place is kept, or when the circuit closes. It may run
   *     under a lock, so it must only signal another thread. It replaces the key's earlier task
   */
  Readiness readiness(@Nullable String key, Runnable onChange);

  /** Frees the place that is kept for the stored calls of a key, if any, because none has come. */
  void giveBackKeptPlace(@Nullable String key);

  /** Why a stored call of a key could not start now, or null. This keeps no place for it. */
  @Nullable Hold holdOf(@Nullable String key, boolean isRetry);

  /** Makes the next attempt of a stored call on this thread, if one may start. */
  <A> StepResult step(Invoker<A> invoker, A operation, StoredCallProgress progress);

  /**
   * Counts the next attempt of a stored call as failed, because the process that made it has died.
   * Only a limit can then end the call.
   */
  <A> StepResult lost(Invoker<A> invoker, A operation, StoredCallProgress progress, Throwable why);

  /** Ends a stored call whose deadline has passed. Its fallback may answer. */
  <A> StepResult expire(Invoker<A> invoker, A operation, StoredCallProgress progress);

  // Settings and state.

  /**
   * Decides what follows one more failure, by the settings alone. No budget, breaker or listener is
   * asked.
   *
   * @param before the failures before this one
   * @param elapsed the time since the first attempt began
   * @param failure null for a rejected value, or if the failure is not known
   */
  Decision decide(AttemptCounts before, Duration elapsed, @Nullable Throwable failure);

  /** The clock of the calls. */
  Clock clock();

  /** The balance of the budget of the calls without a key, if there is a budget. */
  OptionalDouble tokens();

  /** The circuit of the calls without a key, if there is a breaker. */
  @Nullable Circuit breaker();

  /** A copy with one more edit of the settings. The builder's methods are such edits too. */
  Retry with(Consumer<Policy> edit);

  /** A copy whose calls all have this key. It is cheap enough to make for each call. */
  Retry forKey(@Nullable String key);

  /**
   * A copy whose settings {@link #replace} can swap, and whose calls are limited by these
   * dependencies. Copies of that copy follow each swap.
   */
  Retry replaceable(Dependencies dependencies);

  /** Takes all settings of another retry at once. Only a result of {@link #replaceable} can. */
  void replace(Retry next);

  /** The superclass of {@link Retry}, which keeps the engine out of its API. */
  abstract class Shell {
    private final Engine engine;

    protected Shell(Engine engine) {
      this.engine = engine;
    }
  }
}
