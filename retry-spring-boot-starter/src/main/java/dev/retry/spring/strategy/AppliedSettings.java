package dev.retry.spring.strategy;

import dev.retry.Strategy;
import dev.retry.spring.config.Entry;
import dev.retry.spring.config.EntryWaits;
import dev.retry.spring.config.FailureFilters;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one strategy as they apply to one kind of call. The retries, the checks, the log
 * and the endpoint all ask here, so they agree.
 *
 * <p>Defaults that suit a waiting caller would end a stored call within seconds. So a stored call
 * takes its limits only from its own entry, its bean or its deadline.
 */
public record AppliedSettings(ResolvedStrategy resolved, CallKind kind) {

  /**
   * The longest that a stored call waits for one {@code Retry-After}, unless its entry says
   * otherwise.
   */
  public static final Duration STORED_RETRY_AFTER = Duration.ofHours(24);

  private static final Set<String> NOT_INHERITED_WHEN_STORED =
      Set.of("max-attempts", "give-up-after", "budget", "max-retry-after");

  public boolean isStored() {
    return kind != CallKind.WAITING;
  }

  private Entry entry() {
    return resolved.entry();
  }

  /**
   * Whether the value that the entry has for this key, its own or inherited, reaches these calls.
   */
  public boolean applies(String key) {
    if (!isStored()) {
      return true;
    }
    return switch (key) {
      case "max-queue-time" -> false;
      case "budget-tokens" -> applies("budget");
      case "max-attempts" -> entry().writesItself(key) || keepsInheritedAttempts();
      default -> !NOT_INHERITED_WHEN_STORED.contains(key) || entry().writesItself(key);
    };
  }

  /**
   * Whether a stored call falls back on {@code retry.defaults.max-attempts}, because nothing else
   * is known to stop it. That is so for a user's function, and for the strategy {@code default}
   * itself.
   */
  boolean keepsInheritedAttempts() {
    return isStored()
        && entry().values().maxAttempts() != null
        && !entry().writesItself("max-attempts")
        && !hasTimeLimit()
        && (resolved.waits().isUsersFunction() || entry().defaults() == null);
  }

  /**
   * Returns the limit on attempts that the settings add to the waits, or {@link
   * EntryWaits#UNLIMITED}.
   */
  public int maxAttempts() {
    if (!isStored()) {
      return resolved.waits().maxAttempts();
    }
    return applies("max-attempts")
        ? Objects.requireNonNullElse(entry().values().maxAttempts(), EntryWaits.UNLIMITED)
        : EntryWaits.UNLIMITED;
  }

  public @Nullable Duration giveUpAfter() {
    return applies("give-up-after") ? entry().values().giveUpAfter() : null;
  }

  private boolean hasTimeLimit() {
    return kind == CallKind.STORED_WITH_DEADLINE || giveUpAfter() != null;
  }

  /** Whether somebody has said when a stored call ends, or that it never does. */
  boolean hasLimit() {
    return hasTimeLimit() || applies("max-attempts") || !resolved.waits().neverStop();
  }

  /** Returns the waits and the limit on attempts, whether or not retries are switched off. */
  public Strategy strategy() {
    return resolved.waits().limitedTo(maxAttempts());
  }

  public FailureFilters filters() {
    return new FailureFilters(entry(), isStored());
  }

  /** Returns the strategy for the failures that one of the cases takes. */
  Strategy strategyOf(EntryWaits taker) {
    if (!isStored()) {
      return taker.isNever() ? Strategy.never() : taker.limitedTo(taker.maxAttemptsAsCase());
    }
    Entry its = taker.entry();
    // An inherited "never" is the switch for an incident, which must not end stored calls.
    if (taker.isNever() && its.writesItself("type")) {
      return Strategy.never();
    }
    Integer written = its.values().maxAttempts();
    if (written != null
        && (its.writesItself("max-attempts") || (taker.isUsersFunction() && !hasTimeLimit()))) {
      return taker.limitedTo(written);
    }
    Strategy waits = taker.limitedTo(EntryWaits.UNLIMITED);
    if (hasTimeLimit() || !taker.neverStop()) {
      return waits;
    }
    // A case counts its failures apart, so nothing else would ever stop this one.
    Strategy limit = strategy();
    return attempt -> limit.next(attempt).isNegative() ? Strategy.STOP : waits.next(attempt);
  }
}
