package dev.retry.sample.checkout;

import dev.retry.spring.Retryable;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** The orders that are paid. */
@Repository
public class Orders {

  private final JdbcClient jdbc;
  private final Receipts receipts;

  Orders(JdbcClient jdbc, Receipts receipts) {
    this.jdbc = jdbc;
    this.receipts = receipts;
  }

  /** Each attempt has a transaction of its own, so a failed one leaves no row and no receipt. */
  @Retryable(strategy = "database", retryOn = TransientDataAccessException.class)
  @Transactional
  public void book(Order order) {
    jdbc.sql("insert into orders values (?, ?)").params(order.id(), order.cents()).update();
    receipts.mail(order); // Only stores the call, which runs after the commit.
    jdbc.sql("update takings set cents = cents + ?").param(order.cents()).update();
  }

  public Optional<Order> find(UUID id) {
    return jdbc.sql("select * from orders where id = ?").param(id).query(Order.class).optional();
  }

  public List<Order> all() {
    return jdbc.sql("select * from orders").query(Order.class).list();
  }
}
