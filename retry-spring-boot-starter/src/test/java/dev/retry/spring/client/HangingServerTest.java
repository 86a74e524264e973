package dev.retry.spring.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.retry.AttemptTimeoutException;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Apps;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** Checks which HTTP clients an interrupt ends, against a server that never answers. */
class HangingServerTest {

  private static final Duration READ_TIMEOUT = Duration.ofSeconds(1);

  private HttpServer server;
  private volatile long arrived;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", exchange -> arrived = System.nanoTime());
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private Callable<?> request(String client) {
    String url = "http://localhost:" + server.getAddress().getPort();
    if (client.equals("WebClient")) {
      WebClient web = WebClient.builder().clientConnector(new JdkClientHttpConnector()).build();
      return () -> web.get().uri(url).retrieve().toBodilessEntity().block();
    }
    RestClient rest = RestClient.builder().requestFactory(factory(client)).build();
    return () -> rest.get().uri(url).retrieve().toBodilessEntity();
  }

  private static ClientHttpRequestFactory factory(String client) {
    if (client.equals("Apache")) {
      var apache =
          new HttpComponentsClientHttpRequestFactory(
              HttpClients.custom().disableAutomaticRetries().build());
      apache.setReadTimeout(READ_TIMEOUT);
      return apache;
    }
    if (client.equals("HttpURLConnection")) {
      var simple = new SimpleClientHttpRequestFactory();
      simple.setReadTimeout(READ_TIMEOUT);
      return simple;
    }
    return new JdkClientHttpRequestFactory();
  }

  /** On a cold or busy JVM the interrupt may come before the read, which shows nothing. */
  private Throwable endOfRead(String client, String threads) {
    Callable<?> request = request(client);
    for (int tries = 0; tries < 20; tries++) {
      var began = new AtomicLong();
      Throwable end =
          Hangs.endOf(
              threads,
              () -> {
                began.set(System.nanoTime());
                return request.call();
              });
      long reached = arrived - began.get();
      if (reached > 0 && reached < Hangs.TIMEOUT.toNanos() * 3 / 4) {
        return end;
      }
    }
    throw new AssertionError("no request reached the server before its timeout");
  }

  @ParameterizedTest
  @CsvSource({"JDK, platform", "JDK, virtual", "WebClient, platform", "WebClient, virtual"})
  void anInterruptEndsAClientThatWaitsForAFuture(String client, String threads) {
    assertThat(endOfRead(client, threads)).isInstanceOf(InterruptedException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Apache", "HttpURLConnection"})
  void onAPlatformThreadOnlyItsOwnTimeoutEndsAClientThatReadsASocket(String client) {
    assertThat(endOfRead(client, "platform")).isInstanceOf(SocketTimeoutException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Apache", "HttpURLConnection"})
  void onAVirtualThreadAnInterruptClosesTheSocket(String client) {
    assertThat(endOfRead(client, "virtual")).isInstanceOf(SocketException.class);
  }

  static class Reactive {
    @Retryable
    public Mono<?> fetch(String url) {
      return WebClient.builder()
          .clientConnector(new JdkClientHttpConnector())
          .build()
          .get()
          .uri(url)
          .retrieve()
          .toBodilessEntity();
    }
  }

  @Test
  void aMonoOfWebClientIsCancelledAndTriedAgain() {
    Apps.app("retry.defaults: {attempt-timeout: 100ms, max-attempts: 2}")
        .withBean(Reactive.class)
        .run(
            context -> {
              Mono<?> call =
                  context
                      .getBean(Reactive.class)
                      .fetch("http://localhost:" + server.getAddress().getPort());
              assertThatThrownBy(() -> call.block(Duration.ofSeconds(60)))
                  .isInstanceOfSatisfying(
                      RetryLimitExceededException.class,
                      limit -> assertThat(limit.attempts()).isEqualTo(2))
                  .hasCauseInstanceOf(AttemptTimeoutException.class);
            });
  }
}
