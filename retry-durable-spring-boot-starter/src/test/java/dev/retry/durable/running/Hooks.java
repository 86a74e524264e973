package dev.retry.durable.running;

import static org.springframework.transaction.annotation.Isolation.READ_COMMITTED;

import dev.retry.durable.Durable;
import dev.retry.spring.Retryable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** Durable methods with keys, lines, deadlines and kept calls. Each is "customer/number". */
public class Hooks {

  /** What the methods do in one test, and what has happened to them. */
  public static final class Receiver {
    interface Body {
      void run(String call) throws Exception;
    }

    final List<String> started = Collections.synchronizedList(new ArrayList<>());
    final List<String> fallbacks = new CopyOnWriteArrayList<>();
    volatile Body body = call -> {};

    List<String> started() {
      return List.copyOf(started);
    }

    @SuppressWarnings("unchecked")
    <E extends Exception> void receive(String customer, int number) throws E {
      started.add(customer + "/" + number);
      try {
        body.run(customer + "/" + number);
      } catch (Exception failure) {
        throw (E) failure;
      }
    }
  }

  private final Receiver receiver;
  private final JdbcTemplate jdbc;

  Hooks(Receiver receiver, JdbcTemplate jdbc) {
    this.receiver = receiver;
    this.jdbc = jdbc;
  }

  @Durable("keyed")
  @Retryable(strategy = "calls", key = "#customer")
  public void keyed(String customer, int number) {
    receiver.receive(customer, number);
  }

  @Durable("other")
  @Retryable("other")
  public void other(int number) {
    receiver.receive("other", number);
  }

  @Durable(value = "ordered", orderedBy = "#customer")
  @Retryable(strategy = "calls", key = "#customer")
  @Transactional(isolation = READ_COMMITTED, rollbackFor = Exception.class)
  public void ordered(String customer, int number) {
    jdbc.update("insert into effects values (?)", customer + "/" + number);
    receiver.receive(customer, number);
  }

  @Durable(value = "urgent", orderedBy = "#customer", deadline = "#within")
  @Retryable(strategy = "calls", fallback = "tooLate")
  public void urgent(String customer, int number, Duration within) {
    receiver.receive(customer, number);
  }

  void tooLate(String customer, int number, Duration within) {
    receiver.fallbacks.add(customer + "/" + number);
  }

  @Durable(value = "kept", unique = "#number", keep = "${keep:1h}")
  @Retryable("calls")
  public void kept(int number) {
    receiver.receive("kept", number);
  }
}
