package dev.retry.sample.checkout;

import dev.retry.durable.Durable;
import dev.retry.sample.mail.FlakyMail;
import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import java.io.IOException;
import org.springframework.stereotype.Service;

/** Mails the customer a receipt, however long that takes. */
@Service
public class Receipts {

  private final FlakyMail mail;

  Receipts(FlakyMail mail) {
    this.mail = mail;
  }

  /** The call's id is the same in every attempt, after a restart too, so a repeat is dropped. */
  @Durable("mail-receipt")
  @Retryable(strategy = "mail", retryOn = IOException.class)
  public void mail(Order order) {
    mail.send(Retries.currentCallId(), order.cents() + " cents paid for order " + order.id());
  }
}
