package dev.retry.durable.shop;

import dev.retry.durable.Durable;
import dev.retry.durable.fixture.Script;
import dev.retry.spring.Retryable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Import;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionalEventListener;

/** The application of the manual: Boot's own set-up with JPA, a web server and Actuator. */
@SpringBootConfiguration
@EnableAutoConfiguration
@Import({Shop.Orders.class, Shop.Receipts.class, Script.class})
class Shop {

  @Entity(name = "Note")
  static class Note {
    @Id String text;

    Note() {}

    Note(String text) {
      this.text = text;
    }
  }

  record Order(String id) {}

  static class Receipts {
    private final Script mail;
    private final EntityManager entities;

    Receipts(Script mail, EntityManager entities) {
      this.mail = mail;
      this.entities = entities;
    }

    @Durable("send-receipt")
    @Retryable(strategy = "receipts")
    public void sendReceipt(String orderId) {
      mail.send(orderId);
    }

    @Durable(value = "follow-up", unique = "#orderId")
    @Retryable(strategy = "receipts", key = "#customerId")
    public void followUp(String customerId, String orderId) {
      mail.send(orderId);
    }

    @Durable("book")
    @Retryable(strategy = "receipts")
    @Transactional(rollbackFor = Exception.class)
    public void book(Order order) {
      entities.persist(new Note("booked " + order.id()));
      mail.send(order.id()); // Not part of the transaction, so at least once.
    }
  }

  static class Orders {
    private final EntityManager entities;
    private final Receipts receipts;
    private final ApplicationEventPublisher events;

    Orders(EntityManager entities, Receipts receipts, ApplicationEventPublisher events) {
      this.entities = entities;
      this.receipts = receipts;
      this.events = events;
    }

    @Transactional
    public void place(Order order) {
      entities.persist(new Note(order.id()));
      receipts.sendReceipt(order.id());
    }

    @Transactional
    public void pay(Order order) {
      events.publishEvent(order);
    }

    @TransactionalEventListener
    public void paid(Order order) {
      receipts.book(order);
    }
  }
}
