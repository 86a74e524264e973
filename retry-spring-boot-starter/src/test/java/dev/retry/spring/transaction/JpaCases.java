package dev.retry.spring.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.Retry;
import dev.retry.spring.Retries;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.OptimisticLockException;
import jakarta.transaction.Synchronization;
import java.sql.Connection;
import java.sql.SQLException;
import org.hibernate.engine.spi.SessionImplementor;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.PessimisticLockingFailureException;
import org.springframework.orm.ObjectOptimisticLockingFailureException;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** What only JPA does, on any database. */
interface JpaCases {

  /** Adds 1 to account 1, which a rival changes meanwhile unless this is a retry. */
  private static void deposit(Shop shop) throws SQLException {
    shop.entities().find(Account.class, 1).balance++;
    if (Retries.currentAttempt() <= 1) {
      shop.rivalDeposits();
    }
  }

  private static void depositAndFlush(Shop shop) throws SQLException {
    deposit(shop);
    shop.entities().flush();
  }

  @Test
  default void anOptimisticLockFailureAtCommitIsRetriedOnFreshData(Shop shop) throws Exception {
    shop.orders.place(() -> deposit(shop));

    assertThat(shop.onlyFailure()).isInstanceOf(ObjectOptimisticLockingFailureException.class);
    assertThat(shop.endings).containsExactly("commit", "commit");
    assertThat(shop.balance(1)).isEqualTo(111);
    assertThat(shop.warnings()).isEmpty();
  }

  @Test
  default void anEntityManagerThatIsOpenInViewGivesARetryFreshData(Shop shop) throws Exception {
    EntityManagerFactory factory = shop.database.entityManagers();
    try (EntityManager view = factory.createEntityManager()) {
      TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(view));
      shop.orders.place(() -> deposit(shop));
    } finally {
      TransactionSynchronizationManager.unbindResource(factory);
    }

    assertThat(shop.balance(1)).isEqualTo(111);
    assertThat(shop.warnings())
        .singleElement()
        .asString()
        .contains("spring.jpa.open-in-view=false");
  }

  @Test
  default void pollingAnEntityThatIsOpenInViewIsWarnedOf(Shop shop) throws Exception {
    EntityManagerFactory factory = shop.database.entityManagers();
    try (EntityManager view = factory.createEntityManager()) {
      TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(view));
      shop.poller.poll(() -> true);
      assertThat(shop.warnings()).isEmpty();
      shop.poller.poll(
          () -> shop.entities().find(Account.class, 1) != null && !Shop.isFirstAttempt());
    } finally {
      TransactionSynchronizationManager.unbindResource(factory);
    }
    assertThat(shop.warnings())
        .filteredOn(line -> line.contains("spring.jpa.open-in-view=false"))
        .hasSize(1);
  }

  @Test
  default void aLockTimeoutInTheFlushIsRetried(Shop shop) throws Exception {
    try (Connection rival = shop.rivalTransaction()) {
      Shop.execute(rival, "update account set balance = 0 where id = 1");
      shop.orders.place(
          () -> {
            if (Shop.isFirstAttempt()) {
              shop.jdbc.execute(shop.database.impatience());
            } else {
              rival.rollback();
            }
            shop.entities().find(Account.class, 1).balance++;
          });
    }

    assertThat(shop.onlyFailure()).isInstanceOf(PessimisticLockingFailureException.class);
    assertThat(shop.balance(1)).isEqualTo(101);
  }

  @Test
  default void aFlushThatFailsInAnEntityCallbackIsRetried(Shop shop) throws Exception {
    shop.orders.place(
        () -> {
          shop.book();
          shop.entities().find(Account.class, 1).balance = Shop.isFirstAttempt() ? -1 : 1;
        });

    assertThat(shop.onlyFailure()).hasRootCauseMessage("overdrawn");
    assertThat(shop.bookings()).containsExactly(2);
  }

  @Test
  default void aConstraintThatBreaksInTheFlushIsRetriedOnlyOnRequest(Shop shop) throws Exception {
    Orders.Work takeNextId =
        () -> {
          var account = new Account();
          account.id = 3 + Retries.currentAttempt();
          shop.entities().persist(account);
        };

    assertThat(shop.stopped(() -> shop.orders.place(takeNextId)))
        .isInstanceOf(DataIntegrityViolationException.class);
    shop.orders.upsert(takeNextId);

    assertThat(shop.balance(5)).isZero();
  }

  @Test
  default void aHibernateCallbackThatFailsAfterTheCommitIsAHardStop(Shop shop) {
    var callback =
        new Synchronization() {
          @Override
          public void beforeCompletion() {}

          @Override
          public void afterCompletion(int status) {
            throw new IllegalStateException("too late");
          }
        };
    Orders.Work work =
        () -> {
          shop.book();
          shop.entities()
              .unwrap(SessionImplementor.class)
              .getTransaction()
              .registerSynchronization(callback);
        };

    assertThat(shop.stopped(() -> shop.orders.place(work))).hasRootCauseMessage("too late");
    assertThat(shop.bookings()).containsExactly(1);
  }

  @Test
  default void anOptimisticLockFailureInAJoinedTransactionReachesTheCaller(Shop shop) {
    Retry retry = shop.context.getBean(Retries.class).get("default");
    Orders.Work conflict = () -> depositAndFlush(shop);

    assertThat(shop.stopped(() -> shop.inTransaction(() -> shop.orders.place(conflict))))
        .isInstanceOf(OptimisticLockException.class);
    assertThat(shop.stopped(() -> shop.inTransaction(() -> retry.run(conflict::run))))
        .isInstanceOf(OptimisticLockException.class);
    assertThat(shop.balance(1)).isEqualTo(120);
  }

  @Test
  default void aRollbackMarkThatOnlyTheProviderKnowsOfIsAHardStop(Shop shop) {
    var unrelated = new IllegalStateException();
    Orders.Work work =
        () -> {
          assertThatThrownBy(() -> depositAndFlush(shop))
              .isInstanceOf(OptimisticLockException.class);
          throw unrelated;
        };

    assertThat(shop.stopped(() -> shop.inTransaction(() -> shop.orders.plain(work))))
        .isSameAs(unrelated);
  }
}
