package dev.retry.spring.strategy;

import dev.retry.Retry;
import dev.retry.internal.Engine;
import dev.retry.internal.spi.Guard;
import dev.retry.spring.Retries;
import dev.retry.spring.config.Problems;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;
import org.springframework.util.backoff.BackOff;

/** The {@link Retries} bean. */
public final class ConfiguredRetries implements Retries {

  private final StrategyRegistry strategies;
  private final Function<String, Guard> guardByName;
  private final Map<NamedStrategy, Retry> byStrategy = new ConcurrentHashMap<>();

  /**
   * Caches only the declared spelling of a name and the first spelling that was asked for. Callers
   * can make up any number of others.
   */
  private final Map<String, Retry> bySpelling = new ConcurrentHashMap<>();

  public ConfiguredRetries(StrategyRegistry strategies, Function<String, Guard> guardByName) {
    this.strategies = strategies;
    this.guardByName = guardByName;
  }

  @Override
  public Retry get(String name) {
    Assert.notNull(name, "name must not be null");
    Retry known = bySpelling.get(name);
    if (known != null) {
      return known;
    }
    NamedStrategy named = strategies.get(name);
    if (!byStrategy.containsKey(named)) {
      var problems = new Problems();
      var use =
          new NamedStrategy.Use(null, List.of(), List.of(), guardByName.apply(named.name()), null);
      Retry created = named.retryFor(use, problems);
      problems.throwIfAny();
      if (byStrategy.putIfAbsent(named, Objects.requireNonNull(created)) == null) {
        bySpelling.put(named.name(), created);
        bySpelling.put(name, created);
      }
    }
    return Objects.requireNonNull(byStrategy.get(named));
  }

  @Override
  public Retry get(String name, @Nullable Object key) {
    Retry retry = get(name);
    if (key == null) {
      return retry;
    }
    String text = KeyText.of(key);
    if (text == null) {
      throw new IllegalStateException(
          "The key that Retries.get was given for the strategy \"%s\" is a %s. Pass %s."
              .formatted(name, key.getClass().getName(), KeyText.ALLOWED));
    }
    return Engine.of(retry).forKey(text);
  }

  @Override
  public BackOff backOff(String name) {
    return new RetryBackOff(get(name), null);
  }

  @Override
  public BackOff backOff(String name, Throwable failure) {
    Assert.notNull(failure, "failure must not be null");
    return new RetryBackOff(get(name), failure);
  }
}
