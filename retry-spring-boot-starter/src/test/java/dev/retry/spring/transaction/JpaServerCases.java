package dev.retry.spring.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.RetryLimitExceededException;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import org.junit.jupiter.api.Test;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** What only JPA does when its line to a real server is cut. */
interface JpaServerCases {

  /** Hibernate may answer null and only mark the transaction, so that a commit follows. */
  private static void loseTheConnectionInFind(Shop shop) {
    ServerCases.bookAndLoseTheNextAnswer(shop);
    shop.entities().find(Account.class, 1);
  }

  @Test
  default void theCommitOfATransactionThatWasMarkedForItsLostConnectionIsRetried(Shop shop)
      throws Exception {
    shop.orders.place(() -> loseTheConnectionInFind(shop));

    assertThat(shop.bookings()).containsExactly(2);
    assertThat(shop.warnings()).isEmpty();
  }

  @Test
  default void aConnectionThatIsLostUnderOpenInViewFailsEveryRetryWithOneWarning(Shop shop) {
    EntityManagerFactory factory = shop.database.entityManagers();
    try (EntityManager view = factory.createEntityManager()) {
      TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(view));
      assertThatThrownBy(() -> shop.orders.place(() -> loseTheConnectionInFind(shop)))
          .isInstanceOf(RetryLimitExceededException.class);
    } finally {
      TransactionSynchronizationManager.unbindResource(factory);
    }

    assertThat(shop.bookings()).isEmpty();
    assertThat(shop.warnings())
        .filteredOn(line -> line.contains("spring.jpa.open-in-view=false"))
        .hasSize(1);
  }

  @Test
  default void aFlushFurtherOutProvesNothingAboutACommitInAnEntityCallback(Shop shop)
      throws Exception {
    Orders.Work lost = () -> ServerCases.bookAndLoseTheNextAnswer(shop);
    shop.inTransaction(
        () -> {
          Account account = shop.entities().find(Account.class, 1);
          account.balance++;
          account.beforeUpdate = () -> shop.stopped(() -> shop.orders.apart(lost));
        });

    assertThat(shop.bookings()).containsExactly(1);
  }
}
