package dev.retry.migrate.plan;

import dev.retry.migrate.source.DeclaredMethod;
import dev.retry.migrate.source.DeclaredType;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openrewrite.java.tree.J;

/**
 * A method or class that gets Retry's annotation.
 *
 * @param method null if the annotation is on the class
 * @param annotation spring-retry's annotation, which stands on the method or on its class
 * @param label the name that the user gave the retry, or an empty text
 */
public record RetrySite(
    DeclaredType owner,
    @Nullable DeclaredMethod method,
    J.Annotation annotation,
    String label,
    OldPolicy policy,
    @Nullable RecoveryChoice fallback,
    boolean isTransactional) {

  public String name() {
    return method == null ? owner.name() : method.fullName();
  }

  /** Returns the method, or the public methods of the class that has the annotation. */
  public Stream<DeclaredMethod> coveredMethods() {
    return method != null
        ? Stream.of(method)
        : owner.methods().stream().filter(DeclaredMethod::isPublic);
  }

  /** Whether the annotation moves from the class to this method. */
  public boolean isMovedToMethod() {
    return method != null && method.annotation(SpringRetry.RETRYABLE).isEmpty();
  }

  /** Whether spring-retry throws {@code ExhaustedRetryException} for some failures. */
  public boolean hasGaps() {
    return fallback != null && fallback.hasGaps();
  }

  /** Whether some failure is answered by a recovery method. */
  public boolean recovers() {
    return fallback != null
        && fallback.branches().stream().anyMatch(branch -> branch.recovery() != null);
  }
}
