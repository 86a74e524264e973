package dev.retry.spring.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;
import static org.springframework.transaction.support.TransactionSynchronizationManager.registerSynchronization;

import dev.retry.spring.Retries;
import dev.retry.spring.fixture.Flaky;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.springframework.dao.CannotAcquireLockException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.support.TransactionSynchronization;

/** A method that begins its own transaction, on any database and with any manager. */
interface OwnTransactionCases {

  @Test
  default void eachAttemptHasANewTransaction(Shop shop) throws Exception {
    shop.orders.place(() -> shop.bookAndFailTwice(new IllegalStateException()));

    assertThat(shop.endings).containsExactly("rollback", "rollback", "commit");
    assertThat(shop.bookings()).containsExactly(3);
    assertThat(shop.warnings()).isEmpty();
  }

  @Test
  default void aCheckedExceptionThatCommitsIsAHardStopWithOneWarningPerMethod(Shop shop) {
    var failure = new IOException();
    Orders.Work work = () -> shop.bookAndFailTwice(failure);

    assertThat(shop.stopped(() -> shop.orders.place(work))).isSameAs(failure);
    assertThat(shop.stopped(() -> shop.orders.place(work))).isSameAs(failure);
    assertThat(shop.stopped(() -> shop.orders.jakarta(work))).isSameAs(failure);

    assertThat(shop.bookings()).containsExactly(1, 1, 1);
    assertThat(shop.warnings())
        .allSatisfy(warning -> assertThat(warning).contains("committed", "add rollbackFor"))
        .map(warning -> warning.substring(0, warning.indexOf(':')))
        .containsExactly("Orders.place is not retried", "Orders.jakarta is not retried");
  }

  @Test
  default void aCheckedExceptionIsRetriedIfItRollsBack(Shop shop) throws Exception {
    shop.orders.rollingBack(() -> shop.bookAndFailTwice(new IOException()));

    assertThat(shop.bookings()).containsExactly(3);
  }

  @Test
  default void aFailureAfterTheCommitIsAHardStopWhateverItsType(Shop shop) {
    var failure = new CannotAcquireLockException("in a callback");
    Orders.Work work =
        () -> {
          shop.book();
          registerSynchronization(
              new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                  throw failure;
                }
              });
        };

    assertThat(shop.stopped(() -> shop.orders.place(work))).isSameAs(failure);
    assertThat(shop.bookings()).containsExactly(1);
    assertThat(shop.warnings()).singleElement().asString().contains("a retry of its own");
  }

  @Test
  default void aCallbackThatFailsBeforeTheCommitIsRetried(Shop shop) throws Exception {
    shop.orders.place(
        () -> {
          shop.book();
          registerSynchronization(
              new TransactionSynchronization() {
                @Override
                public void beforeCommit(boolean readOnly) {
                  if (Shop.isFirstAttempt()) {
                    throw new IllegalStateException();
                  }
                }
              });
        });

    assertThat(shop.bookings()).containsExactly(2);
  }

  @Test
  default void aReadOnlyTransactionIsRetriedAlthoughItCommitted(Shop shop) throws Exception {
    shop.orders.read(
        () -> {
          if (Retries.currentAttempt() < 3) {
            throw new IOException();
          }
        });

    assertThat(shop.endings).containsExactly("commit", "commit", "commit");
    assertThat(shop.warnings()).isEmpty();
  }

  @Test
  default void aCommitThatACalleeTurnedIntoARollbackIsRetried(Shop shop) throws Exception {
    shop.orders.place(
        () -> {
          try {
            shop.audit.send(() -> shop.bookAndFailTwice(new IllegalStateException()));
          } catch (IllegalStateException swallowed) {
            shop.book();
          }
        });

    assertThat(shop.events().failures)
        .hasSize(2)
        .allMatch(failed -> failed.failure() instanceof UnexpectedRollbackException);
    assertThat(shop.bookings()).containsExactly(3);
  }

  /** JPA rolls it back. JDBC commits it, and throws the same exception. */
  @Test
  default void aTransactionThatACallbackMarksJustBeforeTheCommitIsWrittenOnce(Shop shop) {
    var callback =
        new TransactionSynchronization() {
          @Override
          public void beforeCommit(boolean readOnly) {
            if (Shop.isFirstAttempt()) {
              assertThat(catchThrowable(() -> shop.audit.send(Flaky.down()::call))).isNotNull();
            }
          }
        };
    Throwable thrown =
        catchThrowable(
            () ->
                shop.orders.place(
                    () -> {
                      shop.book();
                      registerSynchronization(callback);
                    }));

    assertThat(shop.onlyFailure()).isInstanceOf(UnexpectedRollbackException.class);
    assertThat(shop.bookings()).containsExactly(thrown == null ? 2 : 1);
  }

  @Test
  default void aCalleesCommitIsNotTheMethodsOwn(Shop shop) throws Exception {
    shop.orders.place(
        () -> {
          shop.audit.place(() -> {});
          shop.bookAndFailTwice(new IllegalStateException());
        });

    assertThat(shop.bookings()).containsExactly(3);
  }

  @Test
  default void aRetriedCalleeDoesNotHideTheMethodsOwnCommit(Shop shop) {
    Throwable thrown =
        catchThrowable(
            () ->
                shop.orders.place(
                    () -> {
                      shop.orders.apart(() -> shop.bookAndFailTwice(new IllegalStateException()));
                      shop.bookAndFailTwice(new IOException());
                    }));

    assertThat(thrown).isInstanceOf(IOException.class);
    assertThat(shop.bookings()).containsExactly(1, 3);
  }

  @Test
  default void aBrokenConstraintIsAHardStopUnlessRetryOnNamesIt(Shop shop) throws Exception {
    Orders.Work takeNextId =
        () ->
            shop.jdbc.update("insert into account values (?, 0, 0)", 3 + Retries.currentAttempt());

    assertThat(shop.stopped(() -> shop.orders.place(takeNextId)))
        .isInstanceOf(DuplicateKeyException.class);
    shop.orders.upsert(takeNextId);

    assertThat(shop.balance(5)).isZero();
  }

  @Test
  default void aRejectedResultIsRetriedAlthoughItsTransactionCommitted(Shop shop) throws Exception {
    shop.poller.poll(
        () -> {
          shop.book();
          return Retries.currentAttempt() == 3;
        });

    assertThat(shop.bookings()).containsExactly(1, 2, 3);
    assertThat(shop.startUpWarnings)
        .singleElement()
        .asString()
        .startsWith("Poller.poll has until")
        .contains("after-commit: retry");
  }

  @Test
  default void aFallbackRunsAfterTheLastRollback(Shop shop) throws Exception {
    boolean inTransaction =
        shop.orders.withFallback(
            () -> {
              shop.book();
              throw new IllegalStateException();
            },
            () -> isActualTransactionActive());

    assertThat(inTransaction).isFalse();
    assertThat(shop.bookings()).isEmpty();
  }
}
