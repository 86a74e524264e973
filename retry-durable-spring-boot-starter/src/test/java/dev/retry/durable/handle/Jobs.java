package dev.retry.durable.handle;

import static org.springframework.transaction.annotation.Isolation.READ_COMMITTED;

import dev.retry.durable.Durable;
import dev.retry.durable.fixture.Script;
import dev.retry.spring.Retryable;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeoutException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** Durable methods with each of the attributes. They do what the {@link Script} says. */
public class Jobs {

  private final Script script;
  private final JdbcTemplate jdbc;

  Jobs(Script script, JdbcTemplate jdbc) {
    this.script = script;
    this.jdbc = jdbc;
  }

  @Durable("plain")
  @Retryable("calls")
  public void plain(String what) {
    script.play();
  }

  @Durable("keyed")
  @Retryable(strategy = "calls", key = "#customer")
  public void keyed(String customer, String what) {
    script.play();
  }

  @Durable(value = "once", unique = "#id")
  @Retryable("calls")
  @Transactional(
      isolation = READ_COMMITTED,
      rollbackFor = Exception.class,
      noRollbackFor = TimeoutException.class)
  public void once(Object id) {
    jdbc.update("insert into effects values (?)", "ran " + id);
    script.play();
  }

  @Durable(value = "later", delay = "#when")
  @Retryable("calls")
  public void later(Duration when) {
    script.play();
  }

  @Durable(value = "at", delay = "#when", deadline = "1h")
  @Retryable("calls")
  public void at(Instant when) {
    script.play();
  }

  @Durable(value = "until", deadline = "#end")
  @Retryable("calls")
  public void until(Instant end) {
    script.play();
  }

  @Durable(value = "line", orderedBy = "#customer", unique = "#what", keep = "0")
  @Retryable("calls")
  @Transactional(isolation = READ_COMMITTED, rollbackFor = Exception.class)
  public void inLine(String customer, String what) {
    jdbc.update("insert into effects values (?)", what);
    script.play();
  }
}
