package dev.retry.durable.shop;

import static dev.retry.durable.fixture.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.retry.durable.DeadLetter;
import dev.retry.durable.shop.Shop.Order;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.Lifecycle;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

class ShopTest extends InTheShop {

  @Test
  void aCallIsStoredInAJpaTransactionAndGoesWithItsFailedFlush() {
    orders.place(new Order("A-1"));
    assertThatThrownBy(() -> orders.place(new Order("A-1")))
        .isInstanceOf(DataIntegrityViolationException.class);
    awaitNoRows();
    assertThat(script.attempts).hasSize(1);
  }

  @Test
  void aCallAfterAJpaCommitNeedsNoSecondConnection() throws SQLException {
    var workers = context.getBean("devRetryDurableWorkers", Lifecycle.class);
    var pool = context.getBean(HikariDataSource.class);
    List<Connection> taken = new ArrayList<>();
    workers.stop();
    try {
      while (taken.size() < pool.getMaximumPoolSize() - 1) {
        taken.add(pool.getConnection());
      }
      orders.pay(new Order("A-9"));
      assertThat(jdbc.queryForList("select task_name from retry_calls")).hasSize(1);
    } finally {
      taken.forEach(JdbcUtils::closeConnection);
      workers.start();
    }
    awaitNoRows();
  }

  @Test
  void theApplicationKeepsTheJacksonOfItsBoot() {
    assertThat(context.getBean(RequestMappingHandlerAdapter.class).getMessageConverters())
        .map(converter -> converter.getClass().getSimpleName())
        .filteredOn(name -> name.contains("Jackson") && !name.startsWith("Projecting"))
        .containsOnly(
            SpringBootVersion.getVersion().startsWith("3")
                ? "MappingJackson2HttpMessageConverter"
                : "JacksonJsonHttpMessageConverter");
  }

  @Test
  void aJpaMethodThatIsCalledAfterACommitTakesEffectOnceAndAFailedFlushKeepsItsRow() {
    script.fail(2);
    orders.pay(new Order("A-2"));
    awaitNoRows();
    assertThat(jdbc.queryForList("select text from note", String.class))
        .containsOnlyOnce("booked A-2");
    orders.pay(new Order("A-2"));
    eventually(
        () ->
            assertThat(deadLetters.list(1))
                .extracting(DeadLetter::lastFailure)
                .containsExactly(DataIntegrityViolationException.class.getName()));
    assertThat(deadLetters.list(1).get(0).arguments()).isEqualTo("[{\"id\":\"A-2\"}]");
  }

  @Test
  void allDeadLettersCanBeRedrivenPageByPage() {
    park(2);
    List<DeadLetter> page = deadLetters.list(100);
    while (!page.isEmpty()) {
      page.forEach(letter -> deadLetters.redrive(letter.id()));
      page = deadLetters.list(page.get(page.size() - 1).id(), 100);
    }
    awaitNoRows();
    assertThat(script.attempts).hasSize(8);
  }

  @Test
  void theEndpointListsWithoutArgumentsAndRedrivesAndDiscards() throws Exception {
    List<String> ids = park(2).stream().map(DeadLetter::id).toList();
    assertThat(http("GET", "deadletters").body())
        .contains(ids)
        .contains("ATTEMPTS_EXHAUSTED", "java.io.IOException")
        .doesNotContain("secret", "next");
    assertThat(http("GET", "deadletters?limit=1").body())
        .contains("\"next\":\"" + ids.get(0))
        .doesNotContain(ids.get(1));
    assertThat(http("GET", "deadletters?after=" + ids.get(0)).body())
        .contains(ids.get(1))
        .doesNotContain(ids.get(0));
    assertThat(http("GET", "deadletters?limit=0").statusCode()).isEqualTo(400);
    assertThat(http("POST", "deadletters/" + ids.get(0)).statusCode()).isEqualTo(204);
    assertThat(http("DELETE", "deadletters/" + ids.get(1)).statusCode()).isEqualTo(204);
    assertThat(http("DELETE", "deadletters/" + ids.get(1)).statusCode()).isEqualTo(404);
    awaitNoRows();
    assertThat(script.attempts).hasSize(7);
    assertThat(http("GET", "retry").body()).contains("\"recover-after\":\"60s\"");
  }

  private double gauge(String name, String state) {
    return meters.find("retry.durable.calls").tags("name", name, "state", state).gauges().stream()
        .mapToDouble(gauge -> gauge.value())
        .sum();
  }

  @Test
  void theGaugesCountTheTableAndShowHowLateItIs() {
    park(1);
    var free = new CountDownLatch(1);
    script.body = attempt -> free.await();
    try {
      write(
          "insert into retry_calls (task_instance, task_name, execution_time, picked, version) values ('x', 'gone', '2020-01-01', false, 1)");
      for (int i = 0; i < 5; i++) {
        receipts.sendReceipt("" + i);
      }
      eventually(
          () -> {
            assertThat(
                    List.of(
                        gauge("book", "dead"),
                        gauge("book", "waiting"),
                        gauge("send-receipt", "waiting"),
                        gauge("gone", "unknown")))
                .containsExactly(1.0, 0.0, 5.0, 1.0);
            assertThat(meters.get("retry.durable.lag").timeGauge().value(TimeUnit.SECONDS))
                .isStrictlyBetween(0.0, 3600.0);
          });
    } finally {
      free.countDown();
    }
    eventually(() -> assertThat(gauge("send-receipt", "waiting")).isZero());
  }
}
