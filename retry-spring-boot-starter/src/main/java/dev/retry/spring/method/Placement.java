package dev.retry.spring.method;

import dev.retry.spring.Retryable;
import dev.retry.spring.config.Entry;
import java.util.List;
import java.util.Map;
import org.springframework.core.annotation.MergedAnnotation;

/**
 * Why a method is retried.
 *
 * @param annotation for a pointcut, one that only names the entry
 * @param rivals the entries whose pointcuts match too, which is a mistake
 * @param others {@link BeanMethod#annotations}, which many checks look at
 */
public record Placement(
    BeanMethod site,
    Retryable annotation,
    Origin origin,
    List<Entry> rivals,
    Map<String, MergedAnnotation<?>> others) {

  Placement(BeanMethod site, Retryable annotation, Origin origin, List<Entry> rivals) {
    this(site, annotation, origin, rivals, site.annotations());
  }

  /** Where the user asked for it. */
  public enum Origin {
    METHOD,
    TYPE,
    POINTCUT
  }
}
