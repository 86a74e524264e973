package dev.retry.durable.handle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.durable.CallFilter;
import dev.retry.durable.CallState;
import dev.retry.durable.Durable;
import dev.retry.durable.DurableCall;
import dev.retry.durable.DurableCalls;
import dev.retry.durable.InOneApp;
import dev.retry.durable.fixture.Script;
import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpStatus;
import org.springframework.web.client.HttpServerErrorException;

/** The recipes of the manual. */
class RecipesTest extends InOneApp {

  record Event(String customerId, String orderId) {}

  static class Shop {
    private final Script mail;
    private final Script hooks;

    Shop(Script script) {
      this.mail = script;
      this.hooks = script;
    }

    @Durable(value = "webhook", unique = "#event.orderId")
    @Retryable(strategy = "webhooks", key = "#event.customerId")
    public void deliver(Event event) {
      hooks.send(event.orderId());
    }

    @Durable(value = "remind", unique = "#orderId", delay = "24h")
    @Retryable("mail")
    public void remind(String orderId) {
      mail.send(orderId);
    }
  }

  static class Gateway {
    final List<String> keys = new CopyOnWriteArrayList<>();

    void charge(String orderId, String idempotencyKey) {
      keys.add(idempotencyKey);
      if (keys.size() <= 3) {
        throw new UncheckedIOException(new IOException(orderId));
      }
    }
  }

  static class Payments {
    private final Gateway gateway;
    private final DurableCalls calls;
    private final BackgroundPayments background;

    Payments(Gateway gateway, DurableCalls calls, BackgroundPayments background) {
      this.gateway = gateway;
      this.calls = calls;
      this.background = background;
    }

    @Retryable(strategy = "checkout", fallback = "payLater")
    public void pay(String orderId) {
      gateway.charge(orderId, calls.idOf("pay", orderId));
    }

    void payLater(String orderId) {
      background.pay(orderId);
    }
  }

  static class BackgroundPayments {
    private final Gateway gateway;

    BackgroundPayments(Gateway gateway) {
      this.gateway = gateway;
    }

    @Durable(value = "pay", unique = "#orderId")
    @Retryable("payments")
    public void pay(String orderId) {
      gateway.charge(orderId, Retries.currentCallId());
    }
  }

  private final Gateway gateway = new Gateway();
  private Shop shop;
  private DurableCalls calls;

  @BeforeEach
  void open() {
    start(
        Shop.class,
        Payments.class,
        BackgroundPayments.class,
        gateway,
        "retry.durable.threads=0",
        "retry.strategies.webhooks.max-attempts=1",
        "retry.strategies.mail.delay=1h",
        "retry.strategies.mail.max-attempts=3",
        "retry.strategies.checkout.type=always",
        "retry.strategies.checkout.max-attempts=2",
        "retry.strategies.payments.type=always",
        "retry.strategies.payments.max-attempts=5");
    shop = app.getBean(Shop.class);
    calls = app.getBean(DurableCalls.class);
  }

  @Test
  void anEventThatIsPublishedAgainIsDeliveredOnce() {
    var event = new Event("c-1", "A-1");
    shop.deliver(event);
    shop.deliver(event);
    calls.runDue();
    shop.deliver(event);
    calls.runDue();
    assertThat(script.attempts).hasSize(1);
  }

  @Test
  void aReminderGoesOutUnlessTheOrderIsPaid() {
    shop.remind("unpaid");
    String orderId = "paid";
    shop.remind(orderId);

    calls.cancel(calls.idOf("remind", orderId)); // The order was paid.

    assertThat(calls.runDue()).isZero();
    assertThat(calls.list(CallFilter.all(), null, 10))
        .extracting(DurableCall::arguments)
        .containsExactly("[\"unpaid\"]");
    calls.runNow(calls.idOf("remind", "unpaid"));
    assertThat(calls.runDue()).isOne();
  }

  @Test
  void aPaymentIsTriedInLineAndThenInTheBackgroundUnderOneKey() {
    app.getBean(Payments.class).pay("A-1");
    assertThat(gateway.keys).hasSize(2);
    calls.runDue();
    calls.runDue();
    assertThat(gateway.keys).hasSize(4).containsOnly(calls.idOf("pay", "A-1"));
    assertThat(calls.find(gateway.keys.get(0)).orElseThrow().state()).isEqualTo(CallState.DONE);
  }

  @Test
  void supportFindsWhatHappenedToAWebhookAndRedrivesTheCustomersLetters() {
    script.body =
        attempt -> {
          throw new HttpServerErrorException(HttpStatus.SERVICE_UNAVAILABLE);
        };
    String orderId = "A-1";
    String customerId = "c-1";
    shop.deliver(new Event(customerId, orderId));
    shop.deliver(new Event("c-2", "A-2"));
    calls.runDue();

    DurableCall call = calls.find(calls.idOf("webhook", orderId)).orElseThrow();

    assertThat(call.state()).isEqualTo(CallState.DEAD);
    assertThat(call.history()).extracting(DurableCall.Attempt::status).containsExactly(503);

    CallFilter letters = CallFilter.all().name("webhook").key(customerId).state(CallState.DEAD);
    long redriven = calls.runNow(letters);

    assertThat(redriven).isOne();
  }

  @Test
  void aTestStepsThroughASchedule() {
    script.fail(1);

    shop.remind("A-1");
    String id = calls.idOf("remind", "A-1");
    assertThat(calls.runDue()).isZero(); // The delay has not passed.

    calls.runNow(id);
    calls.runDue(); // The mail server fails.
    assertThat(calls.find(id).orElseThrow().state()).isEqualTo(CallState.WAITING);

    calls.runNow(id);
    calls.runDue();
    assertThat(calls.find(id).orElseThrow().state()).isEqualTo(CallState.DONE);
  }
}
