package dev.retry.durable.guide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.durable.DurableCalls;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest(properties = "retry.durable.threads=0")
class WebhooksTest {

  @AutoClose final FakeServer server = new FakeServer("{}");

  @Autowired Webhooks webhooks;
  @Autowired DurableCalls calls;

  @Test
  void aFailedEventKeepsOnlyItsOwnCustomerWaiting() {
    server.failWith(503);
    webhooks.deliver(server.url(), new Webhooks.Event("ann-1", "ann", "order.placed"));
    webhooks.deliver(server.url(), new Webhooks.Event("ann-2", "ann", "order.paid"));
    calls.runDue(); // ann-1 fails, and ann-2 waits behind it.

    webhooks.deliver(server.url(), new Webhooks.Event("bob-1", "bob", "order.placed"));
    calls.runDue(); // bob-1 does not wait.

    calls.runNow(calls.idOf("webhook", "ann-1"));
    calls.runDue(); // ann-1 succeeds, which makes ann-2 due.
    calls.runDue();

    assertThat(server.requests)
        .map(headers -> headers.getFirst("Webhook-Id"))
        .containsExactly("ann-1", "bob-1", "ann-1", "ann-2");
  }
}
