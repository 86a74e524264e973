package dev.retry.durable.guide;

import dev.retry.durable.Durable;
import dev.retry.durable.DurableCalls;
import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import org.springframework.stereotype.Service;

@Service
public class Reminders {

  /** Stands for your mail client. */
  public interface Mailer {
    void sendReminder(String orderId, String idempotencyKey);
  }

  private final Mailer mailer;
  private final DurableCalls calls;

  public Reminders(Mailer mailer, DurableCalls calls) {
    this.mailer = mailer;
    this.calls = calls;
  }

  @Durable(value = "remind", unique = "#orderId", delay = "24h")
  @Retryable("reminders")
  public void remind(String orderId) {
    mailer.sendReminder(orderId, Retries.currentCallId());
  }

  public void cancel(String orderId) {
    calls.cancel(calls.idOf("remind", orderId));
  }
}
