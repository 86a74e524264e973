package dev.retry.spring.config;

import dev.retry.Strategy;
import dev.retry.internal.policy.BuiltInStrategy;
import dev.retry.internal.time.Durations;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The waits of one name, and its limit on attempts: a bean's, or else those of its entry. */
public record EntryWaits(Entry entry, @Nullable Strategy bean) {

  /** The value of a key in effect, also where its default depends on other keys. Null is none. */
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

  /** -1 if nothing here limits them. Three is only for a strategy that says nothing of a limit. */
  private int maxAttempts() {
    return maxAttempts(hasOwnTimeLimit());
  }

  private int maxAttempts(boolean timed) {
    return Objects.requireNonNullElse(
        entry.values().maxAttempts(), bean == null && !timed ? 3 : -1);
  }

  public boolean hasOwnTimeLimit() {
    return entry.own("give-up-after") != null && entry.values().giveUpAfter() != null;
  }

  /** Null if the waits have no cap. */
  private @Nullable Duration maxDelay() {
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

  /** Whether it is a built-in bean that would go on for ever, were it not for a time limit. */
  public boolean isEndlessBean() {
    return bean instanceof BuiltInStrategy builtIn
        && builtIn.isEndless()
        && entry.values().maxAttempts() == null;
  }

  /** Whatever the switch says: a stored call that fails while retries are off has to wait. */
  public Strategy strategy() {
    return limited(maxAttempts());
  }

  /** A case's own time limit does not apply, so it lifts no limit either. */
  public Strategy asCase() {
    return isNever() ? Strategy.never() : limited(maxAttempts(false));
  }

  private Strategy limited(int attempts) {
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

  /** The least that follows a first failure. Zero for a user's function, which is not asked. */
  public Duration shortestFirst() {
    boolean known = !isNever() && (bean == null || bean instanceof BuiltInStrategy);
    return known ? BuiltInStrategy.nextOf(strategy(), 1, 0) : Duration.ZERO;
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
