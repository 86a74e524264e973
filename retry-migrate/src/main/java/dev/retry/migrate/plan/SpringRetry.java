package dev.retry.migrate.plan;

import dev.retry.migrate.source.DeclaredMethod;
import dev.retry.migrate.source.JavaFile;
import java.util.List;
import java.util.regex.MatchResult;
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

  /** Matches the one use of the retry context that has an equivalent. */
  private static final Pattern RETRY_COUNT =
      Pattern.compile(
          "(?<![\\w.])(?:RetrySynchronizationManager\\s*\\.getContext\\(\\)"
              + "|(?:Objects\\s*\\.)?requireNonNull\\(\\s*RetrySynchronizationManager\\s*\\.getContext\\(\\)\\s*\\))"
              + "\\s*\\.getRetryCount\\(\\)");

  private SpringRetry() {}

  /** Finds where a method asks the retry context for the number of failed attempts. */
  public static List<MatchResult> retryCountsIn(DeclaredMethod method) {
    JavaFile file = method.file();
    return RETRY_COUNT
        .matcher(file.code())
        .region(file.start(method.tree()), file.end(method.tree()))
        .results()
        .toList();
  }
}
