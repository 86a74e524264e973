package dev.retry.migrate.plan;

import java.util.regex.Pattern;

/** The names by which the recipe recognises spring-retry. */
public final class SpringRetry {

  public static final String ARTIFACT = "spring-retry";
  public static final String RETRYABLE = "org.springframework.retry.annotation.Retryable";
  public static final String RECOVER = "org.springframework.retry.annotation.Recover";
  public static final String ENABLE_RETRY = "org.springframework.retry.annotation.EnableRetry";
  static final String CIRCUIT_BREAKER = "org.springframework.retry.annotation.CircuitBreaker";

  /** Matches the name of any class in spring-retry's jar. */
  public static final Pattern ANY_CLASS =
      Pattern.compile("org\\.springframework\\.(retry|classify)\\.");

  /** Matches an import, or the full name, of an annotation that needs {@code @EnableRetry}. */
  public static final Pattern RETRYING_ANNOTATION =
      Pattern.compile(
          "org\\.springframework\\.retry\\.annotation\\.(Retryable\\b|CircuitBreaker\\b|\\*(?s:.*)@(Retryable|CircuitBreaker)\\b)");

  public static final Pattern ENABLING_ANNOTATION =
      Pattern.compile("@(?:[\\w.]+\\.)?EnableRetry\\b");

  private SpringRetry() {}
}
