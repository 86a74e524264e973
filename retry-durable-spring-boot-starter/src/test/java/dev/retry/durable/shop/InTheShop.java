package dev.retry.durable.shop;

import static dev.retry.durable.fixture.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.durable.DeadLetter;
import dev.retry.durable.DeadLetters;
import dev.retry.durable.fixture.Script;
import dev.retry.durable.shop.Shop.Order;
import dev.retry.test.VirtualClock;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The running shop, which its tests share. Nothing is set up for the table: H2 is on the class
 * path.
 */
@SpringBootTest(
    classes = {Shop.class, VirtualClock.class, SimpleMeterRegistry.class},
    webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
    properties = {
      "server.address=127.0.0.1",
      "spring.jpa.open-in-view=false",
      "spring.datasource.hikari.auto-commit=false",
      "spring.jackson.property-naming-strategy=UPPER_CAMEL_CASE",
      "management.endpoints.web.exposure.include=deadletters,durablecalls,retry",
      "retry.endpoint.writable=true",
      "retry.durable.poll-interval=50ms",
      "retry.strategies.receipts.delay=1m",
      "retry.strategies.receipts.max-attempts=3"
    })
abstract class InTheShop {

  @Autowired Shop.Orders orders;
  @Autowired Shop.Receipts receipts;
  @Autowired Script script;
  @Autowired JdbcTemplate jdbc;
  @Autowired DeadLetters deadLetters;
  @Autowired MeterRegistry meters;
  @Autowired ApplicationContext context;

  @Value("${local.server.port}")
  int port;

  @BeforeEach
  void clear() {
    script.reset();
    write("delete from retry_calls");
  }

  void write(String sql) {
    context.getBean(TransactionTemplate.class).executeWithoutResult(status -> jdbc.update(sql));
  }

  void awaitNoRows() {
    eventually(() -> assertThat(jdbc.queryForList("select task_name from retry_calls")).isEmpty());
  }

  List<DeadLetter> park(int count) {
    script.fail(3 * count);
    for (int i = 0; i < count; i++) {
      receipts.book(new Order("secret-" + UUID.randomUUID()));
    }
    eventually(() -> assertThat(deadLetters.list(10)).hasSize(count));
    return deadLetters.list(10);
  }

  HttpResponse<String> http(String method, String path) throws Exception {
    return http(method, path, "");
  }

  HttpResponse<String> http(String method, String path, String json) throws Exception {
    var request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/actuator/" + path));
    return HttpClient.newHttpClient()
        .send(
            request
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(json))
                .build(),
            HttpResponse.BodyHandlers.ofString());
  }
}
