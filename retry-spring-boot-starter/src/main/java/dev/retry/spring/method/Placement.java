package dev.retry.spring.method;

import dev.retry.spring.Retryable;
import dev.retry.spring.config.Entry;
import java.util.List;

/**
 * Why a method is retried.
 *
 * @param annotation for a pointcut, one that only names the entry
 * @param rivals the entries whose pointcuts match too, which is a mistake
 */
public record Placement(Site site, Retryable annotation, Origin origin, List<Entry> rivals) {

  /** Where the user asked for it. */
  public enum Origin {
    METHOD,
    TYPE,
    POINTCUT
  }
}
