package dev.retry.sample.tour;

import static dev.retry.sample.gateway.FlakyGateway.DECLINED_CARD;
import static dev.retry.sample.gateway.FlakyGateway.UNTIL_HEALED;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.retry.RetryCancelledException;
import dev.retry.RetryLimitExceededException;
import dev.retry.sample.checkout.CardDeclinedException;
import dev.retry.sample.checkout.Order;
import dev.retry.sample.checkout.Orders;
import dev.retry.sample.checkout.PaymentClient;
import dev.retry.sample.gateway.Fault;
import dev.retry.sample.gateway.FlakyGateway;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.stereotype.Component;

/** Each scene breaks something, calls the service, and reports what the caller got. */
@Component
class Scenes {

  private static final String CARD = "4242";

  private final PaymentClient payments;
  private final Orders orders;
  private final FlakyGateway gateway;
  private final DataSource database;
  private final Narrator narrator;

  Scenes(
      PaymentClient payments,
      Orders orders,
      FlakyGateway gateway,
      DataSource database,
      Narrator narrator) {
    this.payments = payments;
    this.orders = orders;
    this.gateway = gateway;
    this.database = database;
    this.narrator = narrator;
  }

  void play() throws SQLException {
    System.out.println("A checkout service calls a flaky payment gateway at " + gateway.url());
    blip();
    declinedCard();
    outage();
    retryAfter();
    cancelledWait();
    lockedRow();
    fallback();
    asynchronousCall();
    emptyBudget();
    timeout();
    openCircuit();
  }

  private void blip() {
    narrator.scene("1. A blip: the gateway takes the money, but hangs up twice before it answers");
    gateway.fail(Fault.HANG_UP, 2);
    narrator.conclude(pay(CARD));
  }

  private void declinedCard() {
    narrator.scene("2. A declined card is not retried: its exception is marked @DoNotRetry");
    narrator.conclude(pay(DECLINED_CARD));
  }

  private void outage() {
    narrator.scene("3. An outage lasts longer than max-attempts");
    gateway.fail(Fault.DOWN, UNTIL_HEALED);
    narrator.conclude(pay(CARD));
  }

  private void retryAfter() {
    narrator.scene("4. A 429 with Retry-After: 1 sets the wait");
    gateway.fail(Fault.BUSY, 1, 1);
    narrator.conclude(pay(CARD));
  }

  private void cancelledWait() {
    narrator.scene("5. A long wait is cancelled: the thread is interrupted after 300 ms");
    gateway.fail(Fault.BUSY, 1, 20);
    Thread caller = Thread.currentThread();
    narrator.afterNextFailure(
        () -> CompletableFuture.delayedExecutor(300, MILLISECONDS).execute(caller::interrupt));
    narrator.conclude(pay(CARD));
    Thread.interrupted(); // The flag stays set, and would cancel the next scene too.
  }

  private void lockedRow() throws SQLException {
    narrator.scene("6. A transaction inserts an order, meets a locked row, and starts again");
    try (Connection connection = database.getConnection()) {
      connection.setAutoCommit(false);
      var rival = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
      rival.execute("select * from takings for update");
      narrator.afterNextFailure(() -> rival.execute("commit"));
      orders.book(Order.of(2500));
    }
    narrator.awaitLine("mail", "SUCCESS");
    narrator.conclude("orders in the database: " + orders.all().size());
  }

  private void fallback() {
    narrator.scene("7. A fallback answers when the limit is reached");
    gateway.fail(Fault.DOWN, UNTIL_HEALED);
    narrator.conclude("ways to pay: " + payments.waysToPay());
  }

  private void asynchronousCall() {
    narrator.scene("8. A CompletableFuture is retried, and no thread waits");
    gateway.fail(Fault.DOWN, 2);
    payments.sendReceipt(Order.of(2500)).join();
    narrator.conclude("the receipt is sent");
  }

  private void emptyBudget() {
    narrator.scene("9. In a long outage the budget runs out, and calls stop retrying");
    gateway.fail(Fault.DOWN, UNTIL_HEALED);
    for (int call = 0; call < 4; call++) {
      narrator.conclude(pay(CARD));
    }
  }

  private void timeout() {
    narrator.scene("10. The gateway hangs, and attempt-timeout ends the attempt after 2 s");
    gateway.fail(Fault.HANG, 1);
    narrator.conclude("ways to pay: " + payments.waysToPay());
  }

  private void openCircuit() {
    narrator.scene("11. More look-ups fail, so their circuit opens and the gateway is left alone");
    gateway.fail(Fault.DOWN, UNTIL_HEALED);
    for (int call = 0; call < 2; call++) {
      int before = gateway.requests();
      List<String> ways = payments.waysToPay();
      narrator.conclude(
          "ways to pay: " + ways + ", after " + (gateway.requests() - before) + " requests");
    }
  }

  private String pay(String card) {
    long before = gateway.charged();
    try {
      payments.charge(Order.of(2500), card);
      return "an order of 2500 cents was charged " + (gateway.charged() - before) + " cents";
    } catch (CardDeclinedException | RetryLimitExceededException | RetryCancelledException e) {
      return "the caller gets " + e.getClass().getSimpleName();
    }
  }
}
