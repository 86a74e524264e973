package dev.retry.sample.tour;

import dev.retry.durable.DeadLetter;
import dev.retry.durable.DeadLetters;
import dev.retry.sample.checkout.Order;
import dev.retry.sample.checkout.Orders;
import dev.retry.sample.mail.FlakyMail;
import org.springframework.stereotype.Component;

/** The scenes that span two lives of the application. */
@Component
class DurableScenes {

  private final Orders orders;
  private final FlakyMail mail;
  private final DeadLetters deadLetters;
  private final Narrator narrator;

  DurableScenes(Orders orders, FlakyMail mail, DeadLetters deadLetters, Narrator narrator) {
    this.orders = orders;
    this.mail = mail;
    this.deadLetters = deadLetters;
    this.narrator = narrator;
  }

  void beforeTheRestart() {
    narrator.scene("12. A @Durable receipt outlives the application: the mail server is down");
    mail.set(FlakyMail.State.DOWN);
    Order order = Order.of(1200);
    orders.book(order);
    narrator.awaitLine("mail", "wait");
    narrator.conclude("order " + order.id() + " is booked, and its receipt is pending");
    narrator.conclude("the application stops, and starts again on the same database");
  }

  void afterTheRestart() {
    showDelivery();

    narrator.scene("13. A refused receipt becomes a dead letter, and is redriven after the repair");
    mail.set(FlakyMail.State.REFUSING);
    orders.book(Order.of(1300));
    narrator.await("a dead letter", () -> !deadLetters.list(1).isEmpty());
    DeadLetter letter = deadLetters.list(1).get(0);
    narrator.conclude("dead letter: " + letter.name() + ", after " + letter.lastFailure());
    mail.set(FlakyMail.State.UP);
    deadLetters.redrive(letter.id());
    showDelivery();
  }

  private void showDelivery() {
    narrator.awaitLine("mail", "SUCCESS");
    narrator.conclude("delivered: " + mail.delivered().get(mail.delivered().size() - 1));
  }
}
