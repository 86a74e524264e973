package dev.retry.spring.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.support.TransactionSynchronizationManager.registerSynchronization;

import dev.retry.Outcome;
import dev.retry.Retry;
import dev.retry.spring.Retries;
import dev.retry.spring.fixture.Flaky;
import jakarta.persistence.LockTimeoutException;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.PessimisticLockException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.transaction.support.TransactionSynchronization;

/** A retry inside its caller's transaction, on any database and with any manager. */
interface CallersTransactionCases {

  @Test
  default void aJoinedTransactionThatMustRollBackIsAHardStopWithOneWarning(Shop shop) {
    for (var failure :
        List.of(new OptimisticLockingFailureException("stale"), new IllegalStateException())) {
      Orders.Work joining = () -> shop.orders.place(() -> shop.bookAndFailTwice(failure));

      assertThat(shop.stopped(() -> shop.inTransaction(joining))).isSameAs(failure);
    }
    assertThat(shop.bookings()).isEmpty();
    assertThat(shop.warnings())
        .singleElement()
        .asString()
        .startsWith("Orders.place is not retried: it failed inside its caller's transaction")
        .contains("on the method that begins the transaction", "REQUIRES_NEW");
  }

  @Test
  default void aDatabaseFailureInTheChainIsAHardStopWithoutARollbackMark(Shop shop) {
    for (Exception cause :
        List.of(
            new SQLException(),
            new OptimisticLockingFailureException("stale"),
            new OptimisticLockException(),
            new PessimisticLockException(),
            new LockTimeoutException())) {
      var failure = new IllegalStateException(cause);
      Orders.Work plain = () -> shop.orders.plain(() -> shop.bookAndFailTwice(failure));

      assertThat(shop.stopped(() -> shop.inTransaction(plain))).isSameAs(failure);
    }
  }

  @Test
  default void aFailedStatementReachesTheCallerAsItIs(Shop shop) {
    Orders.Work plain = () -> shop.orders.plain(() -> shop.jdbc.execute("select * from nowhere"));

    assertThat(shop.stopped(() -> shop.inTransaction(plain)))
        .isInstanceOf(BadSqlGrammarException.class);
  }

  @Test
  default void aDatabaseFailureIsRetriedWhereThereIsNoTransaction(Shop shop) throws Exception {
    shop.orders.plain(() -> shop.bookAndFailTwice(new SQLException()));

    assertThat(shop.bookings()).containsExactly(1, 2, 3);
  }

  @Test
  default void anyOtherFailureIsRetriedAndItsWritesStay(Shop shop) throws Exception {
    shop.inTransaction(
        () -> {
          shop.orders.plain(() -> shop.bookAndFailTwice(new IllegalStateException("503")));
          shop.orders.place(() -> shop.bookAndFailTwice(new IOException("reset")));
        });

    assertThat(shop.endings).containsExactly("commit");
    assertThat(shop.bookings()).containsExactly(1, 1, 2, 2, 3, 3);
    assertThat(shop.warnings())
        .singleElement()
        .asString()
        .startsWith("Orders.place is retried although it joined");
  }

  @Test
  default void aCalleeOfTheSameNameIsNotTakenForTheMethod(Shop shop) throws Exception {
    shop.inTransaction(
        () ->
            shop.orders.place(
                () -> {
                  shop.audit.place(() -> {});
                  shop.bookAndFailTwice(new IOException());
                }));

    assertThat(shop.bookings()).containsExactly(1, 2, 3);
  }

  @Test
  default void theRetryThatOwnsTheTransactionTakesOver(Shop shop) throws Exception {
    shop.orders.rollingBack(
        () -> {
          shop.book();
          boolean conflict = Shop.isFirstAttempt();
          shop.orders.place(
              () -> {
                if (conflict) {
                  throw new OptimisticLockingFailureException("stale");
                }
              });
        });

    assertThat(shop.events().outcomes())
        .containsExactly(Outcome.HARD_STOP, Outcome.SUCCESS, Outcome.SUCCESS);
    assertThat(shop.bookings()).containsExactly(2);
  }

  @Test
  default void methodsThatSetTheTransactionAsideAreRetriedEvenIfItIsLost(Shop shop) {
    var conflict = new OptimisticLockingFailureException("stale");
    Orders.Work failTwice = () -> shop.bookAndFailTwice(conflict);

    assertThatThrownBy(
            () ->
                shop.inTransaction(
                    () -> {
                      assertThatThrownBy(() -> shop.audit.send(failTwice)).isSameAs(conflict);
                      shop.orders.apart(failTwice);
                      shop.orders.outside(failTwice);
                    }))
        .hasMessageContaining("rollback-only");

    assertThat(shop.events().outcomes()).containsExactly(Outcome.SUCCESS, Outcome.SUCCESS);
    assertThat(shop.bookings()).containsExactly(1, 2, 3, 3);
    assertThat(shop.warnings()).isEmpty();
  }

  @Test
  default void aTransactionThatHasEndedIsNoLongerTheCallers(Shop shop) {
    var webhook = new Flaky(2);
    var listener =
        new TransactionSynchronization() {
          @Override
          public void afterCompletion(int status) {
            shop.context.getBean(Retries.class).get("default").run(webhook::call);
          }
        };

    assertThatThrownBy(
            () ->
                shop.inTransaction(
                    () -> {
                      registerSynchronization(listener);
                      shop.audit.send(Flaky.down()::call);
                    }))
        .hasMessage("failure 1");

    assertThat(webhook.calls()).isEqualTo(3);
  }

  @Test
  default void retriesStopsOnceTheTransactionMustRollBack(Shop shop) {
    Retry retry = shop.context.getBean(Retries.class).get("default");
    var conflict = new OptimisticLockingFailureException("stale");
    Orders.Work joining = () -> shop.audit.send(() -> shop.bookAndFailTwice(conflict));

    assertThat(shop.stopped(() -> shop.inTransaction(() -> retry.run(joining::run))))
        .isSameAs(conflict);
  }

  @Test
  default void retriesGoesOnInASoundTransactionAndAroundWholeOnes(Shop shop) throws Exception {
    Retry retry = shop.context.getBean(Retries.class).get("default");
    var inside = new Flaky(2);
    var around = new Flaky(2);

    shop.inTransaction(() -> retry.run(inside::call));
    retry.run(() -> shop.audit.send(around::call));

    assertThat(inside.calls()).isEqualTo(3);
    assertThat(shop.endings).containsExactly("commit", "rollback", "rollback", "commit");
  }
}
