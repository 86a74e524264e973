package dev.retry.durable.guide;

import static java.time.temporal.ChronoUnit.HOURS;
import static java.time.temporal.ChronoUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.retry.durable.CallFilter;
import dev.retry.durable.CallState;
import dev.retry.durable.DurableCall;
import dev.retry.durable.DurableCalls;
import dev.retry.spring.RetrySettings;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.transaction.support.TransactionTemplate;

/** Checks what the pages "Deliver webhooks" and "Do work later, and once" say. */
@SpringBootTest(properties = "retry.durable.threads=0")
class StoredCallRulesTest {

  @AutoClose final FakeServer server = new FakeServer("{}");

  @Autowired Webhooks webhooks;
  @Autowired Reminders reminders;
  @Autowired GuideApplication.FlakyMailer mailer;
  @Autowired DurableCalls calls;
  @Autowired RetrySettings settings;
  @Autowired TransactionTemplate transaction;

  @AfterEach
  void forgetCallsAndOverrides() {
    for (CallState state : CallState.values()) {
      calls.cancel(CallFilter.all().state(state));
    }
    settings.reset("webhooks");
  }

  private void publish(String eventId) {
    webhooks.deliver(server.url(), new Webhooks.Event(eventId, "cid", "order.placed"));
  }

  private DurableCall webhook(String eventId) {
    return calls.find(calls.idOf("webhook", eventId)).orElseThrow();
  }

  private List<String> received() {
    return server.requests.stream().map(headers -> headers.getFirst("Webhook-Id")).toList();
  }

  @Test
  void anEventOfATransactionThatRollsBackIsNeverSent() {
    transaction.executeWithoutResult(
        status -> {
          publish("1");
          status.setRollbackOnly();
        });

    assertThat(calls.runDue()).isZero();
  }

  @Test
  void anEventThatIsPublishedAgainIsSentOnce() {
    publish("1");
    publish("1");
    calls.runDue();
    publish("1");
    calls.runDue();

    assertThat(received()).containsExactly("1");
    assertThat(webhook("1").state()).isEqualTo(CallState.DONE);
  }

  @Test
  void a404IsRetriedAndKeepsTheOrder() {
    server.failWith(404);
    publish("1");
    publish("2");
    calls.runDue();
    calls.runDue();

    assertThat(received()).containsExactly("1");
    assertThat(webhook("1").state()).isEqualTo(CallState.WAITING);
    assertThat(webhook("1").history()).hasSize(1);
  }

  @Test
  void aRedirectCountsAsDelivered() {
    server.failWith(301);
    publish("1");
    calls.runDue();

    assertThat(webhook("1").state()).isEqualTo(CallState.DONE);
  }

  @Test
  void aDeadLetterLetsTheNextEventGoAndIsRedrivenBehindIt() {
    settings.override("webhooks", "max-attempts", "1");
    server.failWith(503);
    publish("1");
    publish("2");
    calls.runDue();
    assertThat(webhook("1").state()).isEqualTo(CallState.DEAD);

    String customerId = "cid";
    calls.runNow(CallFilter.all().name("webhook").key(customerId).state(CallState.DEAD));
    calls.runDue();
    calls.runDue();

    assertThat(received()).containsExactly("1", "2", "1");
  }

  @Test
  void anOpenCircuitHoldsEventsUntilTheOverrideIsRemoved() {
    settings.override("webhooks", "circuit-breaker", "open");
    publish("1");
    assertThat(calls.runDue()).isZero();

    settings.reset("webhooks");
    calls.runDue();

    assertThat(received()).containsExactly("1");
  }

  @Test
  void withRetriesOffAFailedEventIsHeldAndNotGivenUp() {
    settings.override("webhooks", "type", "never");
    server.failWith(503);
    publish("1");
    calls.runDue();
    assertThat(webhook("1").state()).isEqualTo(CallState.WAITING);

    settings.reset("webhooks");
    calls.runNow(webhook("1").id());
    calls.runDue();

    assertThat(received()).containsExactly("1", "1");
  }

  @Test
  void aReminderIsDueAfterADayAndKeepsItsIdempotencyKeyThroughARetry() {
    reminders.remind("A-1");
    reminders.remind("A-1");
    String id = calls.idOf("remind", "A-1");
    assertThat(calls.runDue()).isZero();
    assertThat(calls.find(id).orElseThrow().nextAttempt())
        .isCloseTo(Instant.now().plus(24, HOURS), within(10, MINUTES));

    for (int attempt = 1; attempt <= 2; attempt++) {
      calls.runNow(id);
      assertThat(calls.runDue()).isOne();
    }

    assertThat(mailer.idempotencyKeys).containsExactly(id, id);
    assertThat(calls.find(id).orElseThrow().state()).isEqualTo(CallState.DONE);
  }

  @Test
  void aCancelledReminderIsGone() {
    reminders.remind("A-2");
    reminders.cancel("A-2");

    assertThat(calls.find(calls.idOf("remind", "A-2"))).isEmpty();
  }
}
