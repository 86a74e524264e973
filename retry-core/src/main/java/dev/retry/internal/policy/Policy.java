package dev.retry.internal.policy;

import dev.retry.Cancellation;
import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.Retry;
import dev.retry.RetryListener;
import dev.retry.Strategy;
import dev.retry.internal.ApiAccess;
import dev.retry.internal.Clock;
import dev.retry.internal.Log;
import dev.retry.internal.limit.Circuit;
import dev.retry.internal.limit.Dependencies;
import dev.retry.internal.limit.TokenBucket;
import dev.retry.internal.spi.AfterCommit;
import dev.retry.internal.spi.CallerContext;
import dev.retry.internal.spi.FailureRule;
import dev.retry.internal.spi.Guard;
import dev.retry.internal.time.Shutdown;
import dev.retry.internal.time.SystemClock;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every setting of a {@link Retry}. There is one way to fill it: {@link #edited} runs edits on a
 * fresh copy, whether they come from the builder or from a starter. Nothing else writes its fields,
 * so a policy that a call can see never changes.
 *
 * <p>The state of a strategy's dependencies is no setting. It lives in {@link Dependencies}.
 */
public final class Policy implements Cloneable {

  public Strategy strategy;
  public String name = "retry";

  /** The annotated method as {@code Class.method}, or null for any other call. */
  public @Nullable String method;

  /** Whether retries are switched off. That beats every strategy, and ends a waiting call. */
  public boolean off;

  // Which failures are retried.

  /**
   * The types from the configuration. An annotation replaces them, and the builder adds to them.
   */
  public List<Class<? extends Throwable>> configuredRetryOn = List.of();

  public List<Class<? extends Throwable>> builderRetryOn = List.of();
  public List<Predicate<Throwable>> retryIf = List.of();
  public List<Class<? extends Throwable>> doNotRetryOn = List.of();
  public List<Predicate<Throwable>> doNotRetryIf = List.of();

  /** The cases from the configuration, which are asked before those of the builder. */
  public List<FailureCase> configuredCases = List.of();

  private List<FailureCase> builderCases = List.of();
  public FailureRule rule = FailureRule.NONE;
  public Guard guard = Guard.NONE;
  public AfterCommit afterCommit = AfterCommit.WARN;

  // The limits.

  public @Nullable Duration giveUpAfter;
  public @Nullable Duration attemptTimeout;
  public Function<Throwable, Optional<Duration>> retryAfter = failure -> Optional.empty();
  public Duration maxRetryAfter = Duration.ofSeconds(30);

  /** Whether a longer request is cut to {@link #maxRetryAfter}, in place of ending the call. */
  public boolean shortensRetryAfter;

  /** Whether the configured budget applies. A stored call does not inherit that of the defaults. */
  public boolean usesBudget = true;

  /** A budget that the user gave to the builder. It replaces the configured one, for every key. */
  public @Nullable TokenBucket usersBudget;

  /** A breaker that the user gave to the builder. It replaces the configured one, for every key. */
  public @Nullable Circuit usersCircuit;

  public @Nullable Cancellation cancellation;
  public @Nullable Shutdown shutdown;

  // The surroundings.

  public boolean rethrowLast;
  public Clock clock = SystemClock.INSTANCE;
  public @Nullable Executor executor;

  /** Copies the thread-locals of a caller who starts an asynchronous call. */
  public Supplier<CallerContext> callerContext = () -> CallerContext.NONE;

  /** Runs when an open circuit has ended a call. */
  public Runnable onRefusal = () -> {};

  /** Logs a message, which is plain text and no format. */
  public BiConsumer<Level, String> log = Log::line;

  /** Copies share this object, so that a copy made for each call does not warn each time. */
  public OneTimeWarnings warnings = new OneTimeWarnings();

  private Listeners listeners = new Listeners(List.of());
  private boolean listenerMayAskForId;
  private boolean listenerMayAskAtFinish;

  // These follow from the fields above.

  private List<Class<? extends Throwable>> retryOn = List.of();
  private List<FailureCase> cases = List.of();
  private boolean watchesFirstAttempt;
  private CallIdentity sharedIdentity = new CallIdentity(name, null, null, null);
  private FinishedCall firstSuccess = success(sharedIdentity, 1);

  public Policy(Strategy strategy) {
    this.strategy = strategy;
  }

  /** Returns a copy with these edits applied in their order. */
  public Policy edited(List<Consumer<Policy>> edits) {
    Policy copy = copy();
    edits.forEach(edit -> edit.accept(copy));
    copy.retryOn = join(copy.configuredRetryOn, copy.builderRetryOn);
    copy.cases = join(copy.configuredCases, copy.builderCases);
    copy.watchesFirstAttempt = copy.attemptTimeout != null || copy.countsNestedWaits();
    copy.sharedIdentity = new CallIdentity(copy.name, copy.method, null, null);
    copy.firstSuccess = success(copy.sharedIdentity, 1);
    return copy;
  }

  private Policy copy() {
    try {
      return (Policy) clone();
    } catch (CloneNotSupportedException impossible) {
      throw new AssertionError(impossible);
    }
  }

  // Edits.

  public void addCase(Predicate<Throwable> takes, Strategy waits) {
    var added = new FailureCase("#" + (builderCases.size() + 1), takes, waits);
    builderCases = join(builderCases, List.of(added));
  }

  /** Adds a listener of the user's. */
  public void addListener(RetryListener listener) {
    addReporter(listener);
    listenerMayAskForId = true;
    listenerMayAskAtFinish |= Listeners.hearsFinish(listener);
  }

  /** Adds a listener of ours. It never asks for a call's id, so a success needs no new object. */
  public void addReporter(RetryListener listener) {
    listeners = new Listeners(join(listeners.asList(), List.of(listener)));
  }

  public static <T> List<T> join(List<T> first, List<T> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return first.isEmpty() ? second : first;
    }
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  /** Throws {@link IllegalArgumentException} if one of these types can never be retried. */
  public void requireRetriable(String setting, List<Class<? extends Throwable>> types) {
    for (Class<? extends Throwable> type : types) {
      String reason = FailureKinds.whyNeverRetried(type);
      for (Class<? extends Throwable> stop : doNotRetryOn) {
        if (reason == null && stop.isAssignableFrom(type)) {
          reason = "doNotRetryOn names " + stop.getName();
        }
      }
      if (reason != null) {
        throw new IllegalArgumentException(
            setting + " names " + type.getName() + ", which can never be retried: " + reason);
      }
    }
  }

  // What calls ask.

  List<Class<? extends Throwable>> retryOn() {
    return retryOn;
  }

  List<FailureCase> cases() {
    return cases;
  }

  public Listeners listeners() {
    return listeners;
  }

  /** Whether even a first attempt that succeeds needs an object, as it does for a timeout. */
  public boolean watchesFirstAttempt() {
    return watchesFirstAttempt;
  }

  /** Whether no setting is asked before a first attempt, or told of its success. */
  public boolean ignoresFirstSuccess() {
    return !watchesFirstAttempt
        && method == null
        && guard == Guard.NONE
        && giveUpAfter == null
        && usersBudget == null
        && usersCircuit == null
        && cancellation == null
        && listeners.asList().isEmpty();
  }

  /** Whether the time limit has to count the waits that a virtual clock skips in nested calls. */
  public boolean countsNestedWaits() {
    return giveUpAfter != null && clock instanceof Clock.Skipping;
  }

  /** The clock for timeouts and queues. A virtual clock would end those at once. */
  public Clock realTime() {
    return Clock.realTime(clock);
  }

  public boolean isCancelled() {
    return cancellation != null && cancellation.isCancelled();
  }

  /** Names the retried method and its strategy, for a message. */
  public String who() {
    return method == null ? name : method + " (" + name + ")";
  }

  /** The identity that all calls can share in their events, or null if each needs its own. */
  public @Nullable CallIdentity sharedIdentity() {
    return listenerMayAskForId ? null : sharedIdentity;
  }

  /**
   * Tells the listeners that a call without a key has succeeded at once.
   *
   * @param id the call's id, if its attempt has asked for one
   */
  public void reportFirstSuccess(@Nullable String id) {
    listeners.onFinish(
        listenerMayAskAtFinish
            ? success(new CallIdentity(name, method, null, id), 1)
            : firstSuccess);
  }

  private static FinishedCall success(CallIdentity call, int attempts) {
    return ApiAccess.get().finishedCall(call, Outcome.SUCCESS, attempts, null, "");
  }
}
