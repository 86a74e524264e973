package dev.retry.spring.method;

import dev.retry.spring.Retryable;
import dev.retry.spring.config.Entry;
import java.util.List;
import java.util.Map;
import org.springframework.core.annotation.MergedAnnotation;

/**
 * One method's request to be retried, from an annotation or from an entry's pointcut.
 *
 * @param annotation the governing annotation. For a pointcut it is synthetic, and only names the
 *     entry
 * @param rivals the entries whose pointcuts match the method if there are several, which is a
 *     mistake
 * @param others all {@link BeanMethod#annotations}, read once because many checks need them
 */
public record RetryDeclaration(
    BeanMethod beanMethod,
    Retryable annotation,
    Origin origin,
    List<Entry> rivals,
    Map<String, MergedAnnotation<?>> others) {

  RetryDeclaration(BeanMethod beanMethod, Retryable annotation, Origin origin, List<Entry> rivals) {
    this(beanMethod, annotation, origin, rivals, beanMethod.annotations());
  }

  /** Where the user asked for the retry. */
  public enum Origin {
    METHOD,
    TYPE,
    POINTCUT
  }
}
