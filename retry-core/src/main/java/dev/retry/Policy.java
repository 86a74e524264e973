package dev.retry;

import dev.retry.internal.Clock;
import dev.retry.internal.policy.FailureCase;
import dev.retry.internal.policy.FailureKinds;
import dev.retry.internal.policy.Host;
import dev.retry.internal.policy.Listeners;
import dev.retry.internal.spi.Guard;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every setting of a {@link Retry}. Only the edits that {@link #edited} is given write its fields,
 * so one that can be seen never changes.
 */
final class Policy implements Cloneable {

  Strategy strategy;
  String name = "retry";
  @Nullable String method;
  Host host = Host.NONE;
  boolean off;

  List<Class<? extends Throwable>> hostRetryOn = List.of();
  List<Class<? extends Throwable>> ownRetryOn = List.of();
  List<Predicate<Throwable>> retryIf = List.of();
  List<Class<? extends Throwable>> doNotRetryOn = List.of();
  List<Predicate<Throwable>> doNotRetryIf = List.of();
  List<FailureCase> ownCases = List.of();
  Guard guard = Guard.NONE;

  @Nullable Duration giveUpAfter;
  @Nullable Duration attemptTimeout;
  @Nullable RetryBudget budget;
  @Nullable CircuitBreaker breaker;
  Function<Throwable, Optional<Duration>> retryAfter = failure -> Optional.empty();
  Duration maxRetryAfter = Duration.ofSeconds(30);
  @Nullable Cancellation cancellation;

  Listeners listeners = new Listeners(List.of());
  boolean rethrowLast;
  Clock clock = SystemClock.INSTANCE;
  @Nullable Executor executor;

  /** Shared by copies, so that one made for each call does not warn each time. */
  AtomicBoolean warnedOfInterrupt = new AtomicBoolean();

  // Worked out from those above.
  List<Class<? extends Throwable>> retryOn = List.of();
  List<FailureCase> cases = List.of();
  boolean needsAttempt;
  private FinishedCall firstSuccess = success(1);

  Policy(Strategy strategy) {
    this.strategy = strategy;
  }

  Policy edited(List<Consumer<Policy>> edits) {
    Policy copy = copy();
    edits.forEach(edit -> edit.accept(copy));
    copy.retryOn = join(copy.hostRetryOn, copy.ownRetryOn);
    copy.cases = join(copy.host.cases(), copy.ownCases);
    copy.needsAttempt =
        copy.attemptTimeout != null || copy.breaker != null || copy.countsNestedWaits();
    copy.firstSuccess = copy.success(1);
    return copy;
  }

  private Policy copy() {
    try {
      return (Policy) clone();
    } catch (CloneNotSupportedException impossible) {
      throw new AssertionError(impossible);
    }
  }

  void addCase(Predicate<Throwable> takes, Strategy waits) {
    ownCases = join(ownCases, List.of(new FailureCase("#" + (ownCases.size() + 1), takes, waits)));
  }

  static <T> List<T> join(List<T> first, List<T> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return first.isEmpty() ? second : first;
    }
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  void requireRetriable(String setting, List<Class<? extends Throwable>> types) {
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

  /** Whether the time limit has to be told of the waits that calls further in skip. */
  boolean countsNestedWaits() {
    return giveUpAfter != null && clock instanceof Clock.Skipping;
  }

  /** For timeouts and turns. A virtual clock would end them at once. */
  Clock realTime() {
    return clock instanceof Clock.World ? clock : SystemClock.INSTANCE;
  }

  /** The time at which a first attempt begins. The clock is only read if a limit needs it. */
  long startTime() {
    return giveUpAfter == null ? Call.UNTIMED : Clock.commonTime(clock);
  }

  boolean isCancelled() {
    return cancellation != null && cancellation.isCancelled();
  }

  /** Who is retried, for messages. */
  String who() {
    return method == null ? name : method + " (" + name + ")";
  }

  void succeeded(int attempts) {
    if (budget != null) {
      budget.reward(clock);
    }
    listeners.onFinish(attempts == 1 ? firstSuccess : success(attempts));
  }

  private FinishedCall success(int attempts) {
    return new FinishedCall(name, method, Outcome.SUCCESS, attempts, null);
  }
}
