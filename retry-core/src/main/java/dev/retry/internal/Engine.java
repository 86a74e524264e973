package dev.retry.internal;

import dev.retry.CircuitBreaker;
import dev.retry.Retry;
import dev.retry.internal.policy.Decision;
import dev.retry.internal.policy.Host;
import dev.retry.internal.spi.AsyncCall;
import dev.retry.internal.spi.AttemptCounts;
import dev.retry.internal.spi.CallerContext;
import dev.retry.internal.spi.Channel;
import dev.retry.internal.spi.Guard;
import dev.retry.internal.spi.Invoker;
import dev.retry.internal.spi.Progress;
import dev.retry.internal.spi.Step;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What is inside one {@link Retry}: its settings, and the ways to run an operation under them. */
public interface Engine {

  static Engine of(Retry retry) {
    return ((Shell) retry).engine;
  }

  /** Runs a blocking call. Throws whatever the operation does. */
  <A> @Nullable Object call(Invoker<A> invoker, A operation);

  /** Starts a call whose operation returns stages. */
  <A> CompletableFuture<?> callAsync(Invoker<A> invoker, A operation);

  /** Prepares a call for another asynchronous type. */
  <A> AsyncCall prepare(Invoker<A> invoker, A operation, Channel channel, CallerContext context);

  /** Makes the next attempt of a stored call on this thread, if one may start. Never throws. */
  <A> Step step(Invoker<A> invoker, A operation, Progress progress);

  /**
   * Counts the next attempt of a stored call as failed, since whoever made it died. Only a limit
   * can end the call. Never throws.
   */
  <A> Step lost(Invoker<A> invoker, A operation, Progress progress, Throwable why);

  /**
   * What follows one more failure, by the settings alone: no budget, breaker or listener is asked.
   *
   * @param before the failures before this one
   * @param elapsed since the first attempt began
   * @param failure null for a rejected value, or if it is not known
   */
  Decision decide(AttemptCounts before, Duration elapsed, @Nullable Throwable failure);

  /** The clock of the calls. */
  Clock clock();

  /** The balance of the budget, if there is one. */
  OptionalDouble tokens();

  @Nullable CircuitBreaker breaker();

  /** A copy with what a framework adds. */
  Retry hostedBy(Host host);

  /**
   * A copy for one place in the application.
   *
   * @param method {@code Class.method} of an annotated method, or null
   * @param retryOn replaces {@link Host#retryOn} unless it is empty
   */
  Retry placed(@Nullable String method, List<Class<? extends Throwable>> retryOn, Guard guard);

  /** A copy whose settings {@link #replace} can swap. Copies of that copy follow it. */
  Retry replaceable();

  /** Takes all settings of another retry at once. Only for the result of {@link #replaceable}. */
  void replace(Retry next);

  /** The superclass of {@link Retry}, which keeps the engine out of its API. */
  abstract class Shell {
    private final Engine engine;

    protected Shell(Engine engine) {
      this.engine = engine;
    }
  }
}
