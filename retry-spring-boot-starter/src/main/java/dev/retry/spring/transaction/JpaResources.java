package dev.retry.spring.transaction;

import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/**
 * Inspects the {@code EntityManager} that is bound to this thread. It loads no JPA class if JPA is
 * absent.
 */
final class JpaResources {

  private static final boolean PRESENT =
      ClassUtils.isPresent("jakarta.persistence.EntityManager", JpaResources.class.getClassLoader())
          && ClassUtils.isPresent(
              "org.springframework.orm.jpa.EntityManagerHolder",
              JpaResources.class.getClassLoader());

  private JpaResources() {}

  /**
   * A JPA provider marks its own transaction rollback-only after a failure, without telling Spring.
   */
  static boolean isRollbackOnly(Object resource) {
    try {
      return PRESENT
          && resource instanceof EntityManagerHolder holder
          && holder.getEntityManager().getTransaction().getRollbackOnly();
    } catch (IllegalStateException noLocalTransaction) {
      return false;
    }
  }

  /** Whether this thread has an {@code EntityManager} that belongs to no transaction. */
  static boolean isOpenInView() {
    if (PRESENT) {
      for (Object resource : TransactionSynchronizationManager.getResourceMap().values()) {
        if (resource instanceof EntityManagerHolder holder
            && !holder.isSynchronizedWithTransaction()) {
          return true;
        }
      }
    }
    return false;
  }
}
