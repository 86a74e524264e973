package dev.retry.internal.policy;

import dev.retry.AttemptTimeoutException;
import dev.retry.Outcome;
import dev.retry.Strategy;
import dev.retry.internal.spi.AttemptCounts;
import dev.retry.internal.spi.FailureRule;
import dev.retry.internal.time.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a call waits or stops after a failure. It keeps no state and reads no clock, so
 * the loops, a {@code BackOff} and a stored call can all ask it.
 */
public final class Decider {

  public static final String NO_ATTEMPTS = "no attempts left";
  public static final String NO_TIME = "no time left for another";

  private Decider() {}

  /**
   * Decides whether the call waits or stops.
   *
   * @param failure null for a failure that needs no judging, such as a rejected value
   */
  public static Decision decide(
      Policy policy, AttemptCounts before, long elapsed, @Nullable Throwable failure) {
    if (failure == null) {
      return plan(policy, null, before, elapsed, null);
    }
    try {
      return judge(policy, before, elapsed, failure);
    } catch (Throwable thrown) {
      return mistake(before.plus(null), "a predicate or the retryAfter function threw", thrown);
    }
  }

  /** Applies the rules on which failures are retried, from the strongest to the weakest. */
  private static Decision judge(
      Policy policy, AttemptCounts before, long elapsed, Throwable failure) {
    if (Causes.any(failure, FailureKinds::isHopeless)) {
      return stop(before.plus(null), Outcome.HARD_STOP, "");
    }
    if (FailureKinds.cancels(failure)) {
      return stop(before.plus(null), Outcome.CANCELLED, "");
    }
    FailureRule.Verdict verdict = policy.rule.judge(failure, policy.retryOn());
    if (isExcluded(policy, failure, verdict)) {
      return stop(before.plus(null), Outcome.HARD_STOP, "");
    }
    for (int i = 0; i < policy.cases().size(); i++) {
      FailureCase candidate = policy.cases().get(i);
      if (candidate.takes().test(failure)) {
        return plan(policy, candidate, before, elapsed, failure);
      }
    }
    boolean wanted =
        failure instanceof AttemptTimeoutException
            || verdict == FailureRule.Verdict.RETRY
            || (verdict == FailureRule.Verdict.NONE && isIncluded(policy, failure));
    return wanted
        ? plan(policy, null, before, elapsed, failure)
        : stop(before.plus(null), Outcome.HARD_STOP, "");
  }

  /** Whether an exception that an attempt threw after its timeout is a hard stop all the same. */
  public static boolean beatsTimeout(Policy policy, Throwable thrown) {
    try {
      return Causes.any(thrown, FailureKinds::isHopeless)
          || isExcluded(policy, thrown, policy.rule.judge(thrown, policy.retryOn()));
    } catch (Throwable mistake) {
      return true; // The decision will meet the mistake again, and report it.
    }
  }

  private static boolean isExcluded(Policy policy, Throwable failure, FailureRule.Verdict verdict) {
    return verdict == FailureRule.Verdict.NEVER
        || FailureKinds.matches(failure, policy.doNotRetryOn)
        || passesAny(failure, policy.doNotRetryIf);
  }

  private static boolean isIncluded(Policy policy, Throwable failure) {
    if (policy.retryOn().isEmpty() && policy.retryIf.isEmpty()) {
      return failure instanceof Exception;
    }
    return FailureKinds.matches(failure, policy.retryOn()) || passesAny(failure, policy.retryIf);
  }

  private static boolean passesAny(Throwable failure, List<Predicate<Throwable>> tests) {
    return !tests.isEmpty() && tests.stream().anyMatch(test -> test.test(failure));
  }

  /** Works out the wait from the strategy, the server's request and the time limit. */
  private static Decision plan(
      Policy policy,
      @Nullable FailureCase taker,
      AttemptCounts before,
      long elapsed,
      @Nullable Throwable failure) {
    String key = taker == null ? null : taker.key();
    AttemptCounts tally = before.plus(key);
    Duration wait;
    try {
      Strategy strategy = taker == null ? policy.strategy : taker.strategy();
      wait = policy.off ? Strategy.STOP : strategy.next(tally.of(key));
      Objects.requireNonNull(wait, "the strategy returned null");
    } catch (Throwable thrown) {
      return mistake(tally, "the strategy threw or returned null", thrown);
    }
    if (wait.isNegative()) {
      return stop(tally, Outcome.ATTEMPTS_EXHAUSTED, NO_ATTEMPTS);
    }
    Duration asked = failure == null ? null : requestedWait(policy, failure);
    if (asked != null && policy.shortensRetryAfter && asked.compareTo(policy.maxRetryAfter) > 0) {
      asked = policy.maxRetryAfter;
    }
    if (asked != null && asked.compareTo(policy.maxRetryAfter) > 0) {
      String reason = "the server asked for a wait of " + Durations.text(asked);
      return stop(tally, Outcome.TIME_EXHAUSTED, reason);
    }
    if (asked != null && asked.compareTo(wait) > 0) {
      wait = asked;
    }
    return isTooLate(policy, elapsed, wait)
        ? stop(tally, Outcome.TIME_EXHAUSTED, NO_TIME)
        : new Decision(tally, wait, null, "", null);
  }

  /** The wait that the server asked for in this failure. A finder that throws has found none. */
  public static @Nullable Duration requestedWaitOrNull(Policy policy, Throwable failure) {
    try {
      return requestedWait(policy, failure);
    } catch (Throwable mistake) {
      return null; // The decision on the failure reports the mistake.
    }
  }

  private static @Nullable Duration requestedWait(Policy policy, Throwable failure) {
    Duration found = policy.retryAfter.apply(failure).orElse(null);
    return found == null ? policy.rule.requestedWait(failure) : found;
  }

  public static boolean isTooLate(Policy policy, long elapsed, Duration wait) {
    return policy.giveUpAfter != null && wait.compareTo(policy.giveUpAfter.minusNanos(elapsed)) > 0;
  }

  private static Decision stop(AttemptCounts tally, Outcome outcome, String reason) {
    return new Decision(tally, Duration.ZERO, outcome, reason, null);
  }

  private static Decision mistake(AttemptCounts tally, String what, Throwable thrown) {
    return new Decision(tally, Duration.ZERO, Outcome.HARD_STOP, what, thrown);
  }
}
