package dev.retry;

import dev.retry.internal.Clock;
import dev.retry.internal.Engine;
import dev.retry.internal.call.BlockingLoop;
import dev.retry.internal.call.LambdaInvoker;
import dev.retry.internal.call.RetryEngine;
import dev.retry.internal.call.RetryFuture;
import dev.retry.internal.policy.ArgumentChecks;
import dev.retry.internal.policy.Causes;
import dev.retry.internal.policy.FailureKinds;
import dev.retry.internal.policy.Policy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs operations under a {@link Strategy}. It is immutable and thread-safe: build one and keep it.
 *
 * <pre>{@code
 * Retry retry =
 *     Retry.builder(maxAttempts(5, exponential(ofMillis(100), ofSeconds(30))))
 *         .name("users")
 *         .retryOn(IOException.class)
 *         .build();
 * User user = retry.call(() -> api.fetch(id));
 * }</pre>
 *
 * <p>The caller gets the value; or the operation's own exception, if it is not one to retry; or
 * {@link RetryLimitExceededException} at a limit; or {@link RetryCancelledException} after an
 * interrupt or a {@link Cancellation}. If a strategy or predicate throws, the caller gets an {@link
 * IllegalStateException} whose cause is the operation's failure.
 */
public final class Retry extends Engine.Shell {

  private final RetryEngine engine;

  Retry(RetryEngine engine) {
    super(engine);
    this.engine = engine;
  }

  /** Retries every {@link Exception} as the strategy says. */
  public static Retry of(Strategy strategy) {
    return new Retry(RetryEngine.of(ArgumentChecks.notNull("strategy", strategy)));
  }

  /** Starts from the settings of {@link #of}. */
  public static Builder builder(Strategy strategy) {
    return of(strategy).toBuilder();
  }

  /** Starts from this one's settings. The copy shares its budget and its circuit breaker. */
  public Builder toBuilder() {
    return new Builder(engine);
  }

  /** A copy that obeys this cancellation, as well as any that this one already obeys. */
  public Retry cancelledBy(Cancellation cancellation) {
    ArgumentChecks.notNull("cancellation", cancellation);
    Cancellation obeyed = engine.current().cancellation;
    Cancellation both = obeyed == null ? cancellation : obeyed.or(cancellation);
    return engine.with(policy -> policy.cancellation = both);
  }

  /** Calls the operation on this thread until it returns, and returns its value. */
  public <T extends @Nullable Object, E extends Exception> T call(Operation<T, E> operation)
      throws E {
    return BlockingLoop.callLambda(engine, null, LambdaInvoker.CALL, operation);
  }

  /** As {@link #call}, without a value. */
  public <E extends Exception> void run(Action<E> action) throws E {
    BlockingLoop.callLambda(engine, null, LambdaInvoker.RUN, action);
  }

  /** As {@link #call}, and tells the operation which attempt it is. */
  public <T extends @Nullable Object, E extends Exception> T callWithAttempt(
      AttemptOperation<T, E> operation) throws E {
    return BlockingLoop.call(engine, null, LambdaInvoker.CALL_WITH_ATTEMPT, operation, null);
  }

  /** As {@link #run}, and tells the action which attempt it is. */
  public <E extends Exception> void runWithAttempt(AttemptAction<E> action) throws E {
    BlockingLoop.call(engine, null, LambdaInvoker.RUN_WITH_ATTEMPT, action, null);
  }

  /**
   * As {@link #call}, and also retries values that are not accepted. A rejected {@link
   * AutoCloseable} is closed before the wait. At a limit the last one is left open, in {@link
   * RetryLimitExceededException#lastResult()}.
   */
  @SuppressWarnings("unchecked") // It is only shown the operation's values.
  public <T extends @Nullable Object, E extends Exception> T callUntil(
      Operation<T, E> operation, Predicate<? super T> accepted) throws E {
    var condition = (Predicate<@Nullable Object>) ArgumentChecks.notNull("accepted", accepted);
    return BlockingLoop.call(engine, null, LambdaInvoker.CALL, operation, condition);
  }

  /**
   * Retries an operation that throws or whose stage fails, and holds no thread while it waits. The
   * first attempt runs on this thread and later ones on the {@linkplain Builder#executor executor}.
   * Cancelling or completing the returned future ends the wait and cancels the running attempt's
   * future.
   */
  public <T extends @Nullable Object> CompletableFuture<T> callAsync(
      Operation<? extends CompletionStage<T>, ? extends Exception> operation) {
    return RetryFuture.start(engine, LambdaInvoker.CALL, operation);
  }

  /** As {@link #callAsync}, and tells the operation which attempt it is. */
  public <T extends @Nullable Object> CompletableFuture<T> callAsyncWithAttempt(
      AttemptOperation<? extends CompletionStage<T>, ? extends Exception> operation) {
    return RetryFuture.start(engine, LambdaInvoker.CALL_WITH_ATTEMPT, operation);
  }

  /** Whether a {@link DoNotRetryException} or a {@link DoNotRetry} type is in the cause chain. */
  public static boolean isHardStop(@Nullable Throwable failure) {
    return Causes.any(failure, FailureKinds::isMarked);
  }

  /** Whether a {@link RetryLimitExceededException} is in the cause chain. */
  public static boolean isLimitExceeded(@Nullable Throwable failure) {
    return Causes.any(failure, RetryLimitExceededException.class::isInstance);
  }

  /**
   * Whether a {@link RetryCancelledException}, a {@link CancellationException} or an {@link
   * InterruptedException} is in the cause chain.
   */
  public static boolean isCancelled(@Nullable Throwable failure) {
    return Causes.any(
        failure, link -> FailureKinds.isInterrupt(link) || link instanceof CancellationException);
  }

  @Override
  public String toString() {
    Policy policy = engine.current();
    return policy.name + ": " + (policy.off ? Strategy.never() : policy.strategy);
  }

  /** A lambda that returns a value. */
  @FunctionalInterface
  public interface Operation<T extends @Nullable Object, E extends Exception> {
    T call() throws E;
  }

  /** A lambda that returns nothing. */
  @FunctionalInterface
  public interface Action<E extends Exception> {
    void run() throws E;
  }

  /** A lambda that takes the attempt and returns a value. */
  @FunctionalInterface
  public interface AttemptOperation<T extends @Nullable Object, E extends Exception> {
    T call(Attempt attempt) throws E;
  }

  /** A lambda that takes the attempt and returns nothing. */
  @FunctionalInterface
  public interface AttemptAction<E extends Exception> {
    void run(Attempt attempt) throws E;
  }

  /**
   * Collects the settings of a {@link Retry}. Filters and listeners add up; other settings replace.
   * A bad argument throws {@link IllegalArgumentException}.
   */
  public static final class Builder {

    private final RetryEngine from;

    /** The settings are kept as edits, so that a copy can follow changes of its original. */
    private final List<Consumer<Policy>> edits = new ArrayList<>();

    private final List<Class<? extends Throwable>> caseTypes = new ArrayList<>();

    private Builder(RetryEngine from) {
      this.from = from;
    }

    private Builder edit(Consumer<Policy> edit) {
      edits.add(edit);
      return this;
    }

    /** The name in messages and events; {@code retry} by default. */
    public Builder name(String name) {
      ArgumentChecks.require(
          !ArgumentChecks.notNull("name", name).isBlank(),
          "name",
          "more than blanks",
          '"' + name + '"');
      return edit(policy -> policy.name = name);
    }

    /**
     * Retries only failures that have one of these types in their cause chain, or that pass a
     * {@link #retryIf} predicate. With neither, every {@link Exception} is retried.
     */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final Builder retryOn(Class<? extends Throwable>... types) {
      var more = listOf("retryOn", types);
      return edit(policy -> policy.builderRetryOn = Policy.join(policy.builderRetryOn, more));
    }

    /** As {@link #retryOn}. The predicate is shown the failure itself, not each of its causes. */
    public Builder retryIf(Predicate<Throwable> predicate) {
      var more = List.of(ArgumentChecks.notNull("retryIf", predicate));
      return edit(policy -> policy.retryIf = Policy.join(policy.retryIf, more));
    }

    /**
     * Never retries failures that have one of these types in their cause chain, whatever {@link
     * #retryOn} says. An enclosing retry is not affected.
     */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final Builder doNotRetryOn(Class<? extends Throwable>... types) {
      var more = listOf("doNotRetryOn", types);
      return edit(policy -> policy.doNotRetryOn = Policy.join(policy.doNotRetryOn, more));
    }

    /** As {@link #doNotRetryOn}. The predicate is shown the failure itself. */
    public Builder doNotRetryIf(Predicate<Throwable> predicate) {
      var more = List.of(ArgumentChecks.notNull("doNotRetryIf", predicate));
      return edit(policy -> policy.doNotRetryIf = Policy.join(policy.doNotRetryIf, more));
    }

    private static List<Class<? extends Throwable>> listOf(
        String setting, Class<? extends Throwable>[] types) {
      for (Class<? extends Throwable> type : ArgumentChecks.notNull(setting, types)) {
        ArgumentChecks.notNull("a type in " + setting, type);
      }
      return List.of(types);
    }

    /**
     * Gives failures that have this type in their cause chain a strategy of their own, which counts
     * only them. They are retried whatever {@link #retryOn} says, but {@link #doNotRetryOn} wins.
     * Of several cases, the first that fits takes a failure.
     *
     * <pre>{@code
     * Retry.builder(maxAttempts(3, constant(ofMillis(100))))
     *     .on(ThrottledException.class, maxAttempts(10, constant(ofSeconds(5))))
     * }</pre>
     */
    public Builder on(Class<? extends Throwable> type, Strategy strategy) {
      caseTypes.add(ArgumentChecks.notNull("type", type));
      return on(failure -> Causes.any(failure, type::isInstance), strategy);
    }

    /** As {@link #on(Class, Strategy)}. The predicate is shown the failure itself. */
    public Builder on(Predicate<Throwable> predicate, Strategy strategy) {
      ArgumentChecks.notNull("predicate", predicate);
      ArgumentChecks.notNull("strategy", strategy);
      return edit(policy -> policy.addCase(predicate, strategy));
    }

    /** Adds a listener. Listeners run in the order in which they were added. */
    public Builder listener(RetryListener listener) {
      ArgumentChecks.notNull("listener", listener);
      return edit(policy -> policy.addListener(listener));
    }

    /**
     * At a limit, throws the last failure itself. A rejected value has none, and is still wrapped.
     */
    public Builder rethrowLast() {
      return edit(policy -> policy.rethrowLast = true);
    }

    /**
     * Starts no attempt later than this after the first one began, and gives up at once rather than
     * wait in vain. It never interrupts an attempt and never discards a success.
     */
    public Builder giveUpAfter(Duration limit) {
      ArgumentChecks.positive("giveUpAfter", limit);
      return edit(policy -> policy.giveUpAfter = limit);
    }

    /**
     * Fails an attempt that is still running after this much real time with {@link
     * AttemptTimeoutException}. A blocking attempt is interrupted, and a future is cancelled.
     */
    public Builder attemptTimeout(Duration timeout) {
      ArgumentChecks.positive("attemptTimeout", timeout);
      return edit(policy -> policy.attemptTimeout = timeout);
    }

    /** Starts no attempt while this breaker is open. */
    public Builder circuitBreaker(CircuitBreaker breaker) {
      ArgumentChecks.notNull("circuitBreaker", breaker);
      return edit(policy -> policy.usersCircuit = breaker.circuit);
    }

    /** Retries only while this budget has a token. */
    public Builder budget(RetryBudget budget) {
      ArgumentChecks.notNull("budget", budget);
      return edit(policy -> policy.usersBudget = budget.bucket);
    }

    /**
     * Finds in a failure the wait that the server asked for. The longer of it and the strategy's
     * wait is used; it never overrides a stop.
     */
    public Builder retryAfter(Function<Throwable, Optional<Duration>> finder) {
      ArgumentChecks.notNull("retryAfter", finder);
      return edit(policy -> policy.retryAfter = finder);
    }

    /** Gives up at once if the server asks for a longer wait than this; 30 seconds by default. */
    public Builder maxRetryAfter(Duration longest) {
      ArgumentChecks.notNegative("maxRetryAfter", longest);
      return edit(
          policy -> {
            policy.maxRetryAfter = longest;
            policy.shortensRetryAfter = false;
          });
    }

    /** The source of time and of waiting. */
    public Builder clock(RetryClock clock) {
      ArgumentChecks.notNull("clock", clock);
      return edit(policy -> policy.clock = (Clock) clock);
    }

    /**
     * Where asynchronous attempts after the first run; the library's own daemon threads by default.
     * If it rejects one, the call ends with {@link RetryCancelledException}.
     */
    public Builder executor(Executor executor) {
      ArgumentChecks.notNull("executor", executor);
      return edit(policy -> policy.executor = executor);
    }

    /**
     * Builds the retry.
     *
     * @throws IllegalArgumentException if the type of a {@link #retryOn} or of a case can never be
     *     retried
     */
    public Retry build() {
      RetryEngine built = from.edited(edits);
      Policy policy = built.current();
      policy.requireRetriable("retryOn", policy.builderRetryOn);
      policy.requireRetriable("on", caseTypes);
      return new Retry(built);
    }
  }
}
