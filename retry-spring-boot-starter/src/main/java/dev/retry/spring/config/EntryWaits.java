package dev.retry.spring.config;

import dev.retry.Strategy;
import dev.retry.internal.policy.BuiltInStrategy;
import dev.retry.internal.time.Durations;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The waits of one name, and its limit on attempts. The waits come from the {@code Strategy} bean
 * of that name if there is one, and otherwise from its entry.
 */
public record EntryWaits(Entry entry, @Nullable Strategy bean) {

  /** Stands for no limit on the number of attempts. */
  public static final int UNLIMITED = -1;

  private static final int DEFAULT_ATTEMPTS = 3;

  /**
   * Returns the value of a key for a waiting caller, also where its default depends on other keys.
   * Null means none.
   */
  public @Nullable Object valueOf(SettingKey key) {
    Object value = key.valueIn(entry.values());
    if (value == null && key.name().equals("max-attempts") && maxAttempts() > 0) {
      return maxAttempts();
    }
    if (bean != null && key.name().equals("type") && !isNever()) {
      return "the waits of its bean";
    }
    return key.name().equals("max-delay") ? maxDelay() : value;
  }

  /**
   * Returns the limit for a waiting caller. The default of 3 is only for an entry that has no other
   * limit.
   */
  public int maxAttempts() {
    return maxAttempts(hasOwnTimeLimit());
  }

  /**
   * Returns the limit of a case for a waiting caller. A case's own time limit does not apply, so it
   * lifts no limit either.
   */
  public int maxAttemptsAsCase() {
    return maxAttempts(false);
  }

  private int maxAttempts(boolean timed) {
    return Objects.requireNonNullElse(
        entry.values().maxAttempts(), bean == null && !timed ? DEFAULT_ATTEMPTS : UNLIMITED);
  }

  public boolean hasOwnTimeLimit() {
    return entry.own("give-up-after") != null && entry.values().giveUpAfter() != null;
  }

  /** Returns the longest wait, or null if the waits have no cap. */
  public @Nullable Duration maxDelay() {
    Duration cap = entry.values().maxDelay();
    return cap != null || entry.values().type() == WaitType.LINEAR
        ? cap
        : atLeastDelay(Duration.ofSeconds(30));
  }

  private Duration atLeastDelay(Duration cap) {
    return cap.compareTo(entry.values().delay()) < 0 ? entry.values().delay() : cap;
  }

  public boolean isNever() {
    return entry.values().type() == WaitType.NEVER;
  }

  /** Whether the waits are a built-in bean that only a time limit would stop. */
  public boolean isEndlessBean() {
    return bean != null && neverStop() && entry.values().maxAttempts() == null;
  }

  /** Whether it is certain that the waits do not stop by themselves. */
  public boolean neverStop() {
    return bean == null || (bean instanceof BuiltInStrategy builtIn && builtIn.isEndless());
  }

  /** Whether the waits come from a function of the application, of which nothing is known. */
  public boolean isUsersFunction() {
    return bean != null && !(bean instanceof BuiltInStrategy);
  }

  /**
   * Returns the waits under a limit on attempts, which may be {@link #UNLIMITED}. It ignores {@code
   * type: never}, because a stored call that fails while retries are off still needs a wait.
   */
  public Strategy limitedTo(int attempts) {
    Strategy waits = bean == null ? written(entry.values()) : bean;
    return attempts < 0 ? waits : Strategy.maxAttempts(attempts, waits);
  }

  private Strategy written(EntryProperties keys) {
    Duration cap = maxDelay();
    return switch (keys.type()) {
      case EXPONENTIAL, NEVER ->
          Strategy.exponential(
              keys.delay(),
              atLeastDelay(Objects.requireNonNull(cap)),
              keys.multiplier(),
              keys.jitter());
      case CONSTANT -> Strategy.constant(keys.delay());
      case LINEAR ->
          cap == null
              ? Strategy.linear(keys.delay())
              : new Capped(Strategy.linear(keys.delay()), cap);
      case ALWAYS -> Strategy.always();
    };
  }

  /**
   * Returns the shortest wait after a first failure. A user's function is not asked, and counts as
   * zero.
   */
  public Duration shortestFirst() {
    return isNever() || isUsersFunction()
        ? Duration.ZERO
        : BuiltInStrategy.nextOf(limitedTo(maxAttempts()), 1, 0);
  }

  private record Capped(Strategy waits, Duration cap) implements Strategy {
    @Override
    public Duration next(int attempt) {
      Duration wait = waits.next(attempt);
      return wait.compareTo(cap) < 0 ? wait : cap;
    }

    @Override
    public String toString() {
      return waits + " up to " + Durations.text(cap);
    }
  }
}
