package dev.retry.spring;

import java.time.Duration;

/**
 * The bean that changes the settings of this instance while it runs. It is not for users to
 * implement.
 *
 * <pre>{@code
 * settings.override("payments", "type", "never", Duration.ofMinutes(30));
 * }</pre>
 *
 * <p>A change is checked as at start-up, and applies whole or not at all. A bad one throws {@link
 * IllegalArgumentException} with the report of start-up, and the old settings stay. Every method
 * and every {@code Retry} follows it, and a running call does from its next failure.
 */
public interface RetrySettings {

  /** Reads the {@code Environment} again. Overrides stay. */
  void reload();

  /**
   * Sets one key above every property source, in this instance's memory.
   *
   * @param name a strategy's, or {@code default} for {@code retry.defaults}
   * @param key such as {@code max-attempts}
   * @param value as in a properties file, except that no placeholder in it is resolved
   */
  void override(String name, String key, String value);

  /**
   * Sets one key like {@link #override(String, String, String)}, and removes the override after
   * this much real time.
   */
  void override(String name, String key, String value, Duration expiresIn);

  /** Removes the overrides of this name. */
  void reset(String name);
}
