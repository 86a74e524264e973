package dev.retry.spring.reactive;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.waits;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.retry.spring.Retryable;
import dev.retry.spring.runners.Patience;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Mono;

class WebClientRetryTest {

  static class Prices {
    private final WebClient client;

    Prices(WebClient client) {
      this.client = client;
    }

    @Retryable(fallback = "lastKnown")
    public Mono<String> price(String sku) {
      return client.get().uri("/prices/{sku}", sku).retrieve().bodyToMono(String.class);
    }

    Mono<String> lastKnown(String sku) {
      return Mono.just("unknown");
    }
  }

  private final Queue<Integer> statuses = new ConcurrentLinkedQueue<>();
  private HttpServer server;

  @BeforeEach
  void startServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/prices/tea",
        exchange -> {
          exchange.getResponseHeaders().set("Retry-After", "2");
          exchange.sendResponseHeaders(statuses.remove(), 0);
          exchange.getResponseBody().write("4.20".getBytes(StandardCharsets.UTF_8));
          exchange.close();
        });
    server.start();
  }

  @AfterEach
  void stopServer() {
    server.stop(0);
  }

  private ApplicationContextRunner serving(Integer... responses) {
    statuses.addAll(List.of(responses));
    WebClient client =
        WebClient.builder()
            .clientConnector(new JdkClientHttpConnector())
            .baseUrl("http://localhost:" + server.getAddress().getPort())
            .build();
    return app().withBean(Prices.class, client);
  }

  private static String price(ApplicationContext context) {
    return context.getBean(Prices.class).price("tea").block(Patience.LIMIT);
  }

  @Test
  void eachAttemptSendsANewRequestAfterTheWaitThatTheServerAskedFor() {
    serving(503, 429, 200)
        .run(
            context -> {
              assertThat(price(context)).isEqualTo("4.20");
              assertThat(waits(context)).containsExactly(ofSeconds(2), ofSeconds(2));
            });
  }

  @Test
  void aServerThatStaysDownLeadsToTheFallback() {
    serving(503, 503, 503, 200).run(context -> assertThat(price(context)).isEqualTo("unknown"));
    assertThat(statuses).containsExactly(200);
  }

  @Test
  void aClientErrorReachesTheSubscriberAfterOneRequest() {
    serving(404, 200)
        .run(
            context ->
                assertThatThrownBy(() -> price(context))
                    .isInstanceOf(WebClientResponseException.NotFound.class));
    assertThat(statuses).containsExactly(200);
  }
}
