package dev.retry.spring.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.Retry;
import dev.retry.spring.Retries;
import dev.retry.spring.fixture.Flaky;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs the examples of docs/reference/transactions.md that no other test does. */
class TransactionExamplesTest {

  @RegisterExtension
  static final Shops SHOPS =
      new Shops(
          Database::h2,
          Manager.JDBC,
          (app, database) ->
              app.withUserConfiguration(Shops.Transactions.class)
                  .withPropertyValues("retry.strategies.transfers.max-attempts=10")
                  .withBean(Bank.class, () -> new Bank(database.jdbc())));

  @Test
  void aTransferMovesMoney(Shop shop) {
    shop.context.getBean(Bank.class).transfer(7, 1, 2, 30);

    assertThat(shop.balance(1)).isEqualTo(70);
    assertThat(shop.balance(2)).isEqualTo(130);
    assertThat(shop.bookings()).containsExactly(7);
  }

  @Test
  void plainCodePutsTheTemplateInsideTheRetry(Shop shop) {
    Retries retries = shop.context.getBean(Retries.class);
    var template = new TransactionTemplate(shop.context.getBean(PlatformTransactionManager.class));
    var flaky = new Flaky(2);
    Runnable work =
        () -> {
          shop.book();
          flaky.call();
        };

    Retry retry = retries.get("transfers");
    retry.run(() -> template.executeWithoutResult(status -> work.run()));

    assertThat(shop.endings).containsExactly("rollback", "rollback", "commit");
    assertThat(shop.bookings()).hasSize(1);
  }
}
