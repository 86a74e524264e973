package dev.retry.spring.transaction;

import static dev.retry.spring.transaction.Database.sqlState;
import static dev.retry.spring.transaction.Shop.execute;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** Failures that take a MariaDB server, with any manager. */
interface MariaDbCases {

  /** Another test may have left a pooled connection with less. */
  String PATIENCE = "set innodb_lock_wait_timeout = 60";

  private static String deposit(int account) {
    return "update account set balance = balance + 1 where id = " + account;
  }

  @Test
  default void aDeadlockIsRetried(Shop shop) throws Exception {
    try (Connection rival = shop.rivalTransaction()) {
      // The victim is the transaction that has changed fewer rows, whichever closes the circle.
      execute(rival, PATIENCE);
      execute(rival, deposit(2) + "; " + deposit(3) + "; " + deposit(4));
      var rest =
          new FutureTask<Void>(
              () -> {
                execute(rival, deposit(1));
                rival.commit();
                return null;
              });
      shop.orders.place(
          () -> {
            if (!Shop.isFirstAttempt()) {
              rest.get(1, MINUTES);
            }
            shop.jdbc.execute(PATIENCE);
            shop.jdbc.update(deposit(1));
            if (Shop.isFirstAttempt()) {
              new Thread(rest).start();
            }
            shop.jdbc.update(deposit(2));
          });
    }

    assertThat(sqlState(shop.onlyFailure())).isEqualTo("40001");
    assertThat(shop.balance(1)).isEqualTo(102);
    assertThat(shop.balance(2)).isEqualTo(102);
    assertThat(shop.warnings()).isEmpty();
  }

  /** The server undoes only the statement, so it is the manager's rollback that counts. */
  @Test
  default void aLockWaitTimeoutIsRetriedWithoutTheAttemptsEarlierWrites(Shop shop)
      throws Exception {
    try (Connection rival = shop.rivalTransaction()) {
      execute(rival, deposit(1));
      shop.orders.place(
          () -> {
            shop.book();
            if (!Shop.isFirstAttempt()) {
              rival.rollback();
            }
            shop.jdbc.update("set statement innodb_lock_wait_timeout = 0 for " + deposit(1));
          });
    }

    assertThat(shop.onlyFailure()).hasMessageContaining("Lock wait timeout");
    assertThat(shop.bookings()).containsExactly(2);
    assertThat(shop.warnings()).isEmpty();
  }
}
