package dev.retry.migrate.plan;

import dev.retry.migrate.source.DeclaredMethod;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.openrewrite.java.tree.JavaType;

/**
 * The choice that spring-retry makes among the {@code @Recover} methods for one retried method.
 *
 * @param retried the retried method, as the class that has the recovery methods declares it
 * @param branches the first that takes the failure answers
 * @param notRecoverable failures with one of these classes among their causes are not answered
 * @param advised the recovery methods that must be called through the proxy, since advice applies
 *     to them
 */
public record RecoveryChoice(
    DeclaredMethod retried,
    List<Branch> branches,
    List<JavaType> notRecoverable,
    Set<RecoverMethod> advised) {

  /**
   * One class of failure and its answer.
   *
   * @param failureType null stands for every exception
   * @param recovery null if the failure is not answered
   */
  public record Branch(@Nullable JavaType failureType, @Nullable RecoverMethod recovery) {}

  public boolean needsProxy() {
    return !advised.isEmpty();
  }

  /** Whether spring-retry throws {@code ExhaustedRetryException} for some failures. */
  public boolean hasGaps() {
    return branches.stream().anyMatch(branch -> branch.recovery() == null);
  }
}
