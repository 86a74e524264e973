package dev.retry.spring.client;

import static dev.retry.Outcome.ATTEMPTS_EXHAUSTED;
import static dev.retry.Outcome.HARD_STOP;
import static dev.retry.Outcome.TIME_EXHAUSTED;
import static dev.retry.spring.client.Calls.ended;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retryable;
import feign.Feign;
import feign.FeignException;
import feign.Param;
import feign.RequestLine;
import feign.RetryableException;
import feign.Retryer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs OpenFeign against a server that answers as the path says: {@code /status/retry-after}. */
class FeignTest {

  private static final AtomicInteger REQUESTS = new AtomicInteger();
  private static HttpServer server;

  public interface Remote {
    @Retryable("payments")
    @RequestLine("GET /{status}/{retryAfter}")
    String answer(@Param("status") int status, @Param("retryAfter") String retryAfter);
  }

  @BeforeAll
  static void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          REQUESTS.incrementAndGet();
          String[] path = exchange.getRequestURI().getPath().split("/", -1);
          if (!path[2].equals("none")) {
            exchange.getResponseHeaders().add("Retry-After", path[2]);
          }
          if (!path[1].equals("0")) {
            exchange.sendResponseHeaders(Integer.parseInt(path[1]), -1);
          }
          exchange.close();
        });
    server.start();
  }

  @AfterAll
  static void stop() {
    server.stop(0);
  }

  private static Remote remote(Feign.Builder builder) {
    return builder
        .retryer(Retryer.NEVER_RETRY)
        .target(Remote.class, "http://localhost:" + server.getAddress().getPort());
  }

  private static Calls.Ended answer(Calls calls, int status, String retryAfter) {
    Remote remote = remote(Feign.builder());
    return calls.of(() -> remote.answer(status, retryAfter));
  }

  @Test
  void aClientErrorIsOneRequestAndAServerErrorThree() {
    Calls.in(
        Calls.app("{}").withBean(Remote.class, () -> remote(Feign.builder())),
        calls -> {
          Remote remote = calls.context().getBean(Remote.class);
          REQUESTS.set(0);
          assertThatThrownBy(() -> remote.answer(404, "none"))
              .isInstanceOf(feign.FeignException.NotFound.class);
          assertThat(REQUESTS.getAndSet(0)).isOne();
          assertThatThrownBy(() -> remote.answer(503, "none"))
              .isInstanceOf(RetryLimitExceededException.class);
          assertThat(REQUESTS).hasValue(3);
          assertThat(answer(calls, 403, "5")).isEqualTo(ended(HARD_STOP));
          assertThat(answer(calls, 408, "none")).isEqualTo(ended(ATTEMPTS_EXHAUSTED, 100, 100));
        });
  }

  @Test
  void retryAfterIsObeyedUpToItsLimit() {
    Calls.with(
        "{}",
        calls -> {
          assertThat(answer(calls, 429, "5")).isEqualTo(ended(ATTEMPTS_EXHAUSTED, 5000, 5000));
          assertThat(answer(calls, 503, "soon")).isEqualTo(ended(ATTEMPTS_EXHAUSTED, 100, 100));
          assertThat(answer(calls, 503, "31")).isEqualTo(ended(TIME_EXHAUSTED));
        });
  }

  @Test
  void theTimeThatAnErrorDecoderGivesIsARequestedWait() {
    Remote remote =
        remote(
            Feign.builder()
                .errorDecoder(
                    (method, response) ->
                        new RetryableException(
                            response.status(),
                            "busy",
                            response.request().httpMethod(),
                            Long.valueOf(System.currentTimeMillis() + 3_600_000),
                            response.request())));
    Calls.with(
        "{}",
        calls ->
            assertThat(calls.of(() -> remote.answer(503, "none")))
                .isEqualTo(ended(TIME_EXHAUSTED)));
  }

  @Test
  void aListDecidesOnStatusesButAnIoErrorHasNone() {
    Calls.with(
        "{retry-on-status: 404}",
        calls -> {
          assertThat(answer(calls, 404, "none").attempts()).isEqualTo(3);
          assertThat(answer(calls, 503, "none")).isEqualTo(ended(HARD_STOP));
          assertThat(answer(calls, 0, "none").attempts()).isEqualTo(3);
        });
  }

  @ParameterizedTest
  @CsvSource({
    "feign.FeignException, 3",
    "feign.FeignException$NotFound, 3",
    "java.lang.RuntimeException, 1"
  })
  void onlyNamingFeignsOwnTypeLiftsTheDefault(String type, int attempts) {
    Calls.with(
        "{retry-on: " + type + "}",
        calls -> assertThat(answer(calls, 404, "none").attempts()).isEqualTo(attempts));
  }

  @ParameterizedTest
  @CsvSource({"feign.RetryableException", "feign.FeignException$Conflict"})
  void eitherOfTheTwoExceptionsThatFeignMakesOfOneResponseLiftsTheDefault(String type) {
    Calls.with(
        "{retry-on: " + type + "}",
        calls ->
            assertThat(answer(calls, 409, "2")).isEqualTo(ended(ATTEMPTS_EXHAUSTED, 2000, 2000)));
  }

  @ParameterizedTest
  @CsvSource({"503, none", "503, soon", "-1, none"})
  void anErrorDecodersTimeCountsUnlessTheResponseThatItWrapsHasAReadableHeader(
      int status, String header) {
    Remote remote =
        remote(
            Feign.builder()
                .errorDecoder(
                    (method, response) ->
                        new RetryableException(
                            status,
                            "busy",
                            response.request().httpMethod(),
                            FeignException.errorStatus(method, response),
                            Long.valueOf(System.currentTimeMillis() + 3_600_000),
                            response.request())));
    Calls.with(
        "{}",
        calls -> {
          assertThat(calls.of(() -> remote.answer(503, header))).isEqualTo(ended(TIME_EXHAUSTED));
          assertThat(calls.of(() -> remote.answer(503, "2")))
              .isEqualTo(ended(ATTEMPTS_EXHAUSTED, 2000, 2000));
        });
  }
}
