package dev.retry.spring.observe;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.retry.Strategy;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Flaky;
import dev.retry.test.VirtualClock;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A web application with Actuator and Prometheus. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration(
    excludeName = {
      "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration",
      "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration",
      "org.springframework.boot.autoconfigure.r2dbc.R2dbcAutoConfiguration",
      "org.springframework.boot.autoconfigure.security.servlet.SecurityAutoConfiguration",
      "org.springframework.boot.autoconfigure.security.servlet.UserDetailsServiceAutoConfiguration",
      "org.springframework.boot.actuate.autoconfigure.security.servlet.ManagementWebSecurityAutoConfiguration"
    })
@Import({VirtualClock.class, OperatedApp.Shop.class, OperatedApp.Warehouse.class})
public class OperatedApp {

  private static final HttpClient CLIENT = HttpClient.newHttpClient();

  /** Starts it once for all test classes, with its endpoints exposed. */
  @Retention(RetentionPolicy.RUNTIME)
  @SpringBootTest(
      classes = OperatedApp.class,
      webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
      properties = {
        "server.address=127.0.0.1",
        "spring.config.import=classpath:dev/retry/spring/observe/operated.yml",
        "management.prometheus.metrics.export.enabled=true",
        "management.endpoint.retry.access=unrestricted",
        "management.endpoints.web.exposure.include=prometheus,retry"
      })
  public @interface Running {}

  /** Each test has a method to itself, as counts last. */
  public static class Shop {
    @Retryable(strategy = "payments", retryOn = IOException.class, fallback = "later")
    public String charge() {
      return "ok";
    }

    String later() {
      return "later";
    }

    @Retryable(strategy = "counted", until = "#result == 'ok'")
    public String counted(Flaky flaky) {
      return flaky.call();
    }

    @Retryable
    public String bare(Flaky flaky) {
      return flaky.call();
    }

    @Retryable("metered")
    public String blocking(Flaky flaky) {
      return flaky.call();
    }

    @Retryable("metered")
    public CompletableFuture<String> future(Flaky flaky) {
      return CompletableFuture.supplyAsync(flaky::call);
    }

    @Retryable("metered")
    public Mono<String> mono(Flaky flaky) {
      return Mono.fromSupplier(flaky::call);
    }

    @Retryable("metered")
    public Flux<String> flux(Flaky flaky) {
      return Mono.fromSupplier(flaky::call).flux();
    }
  }

  public static class Warehouse {
    public int count() {
      return 1;
    }
  }

  @Bean
  Strategy payments() {
    return Strategy.exponential(ofMillis(100), ofSeconds(30));
  }

  @Bean
  Strategy homeMade() {
    return attempt -> ofMillis(10 / (2 - attempt));
  }

  public static HttpResponse<String> send(String method, int port, String path) throws Exception {
    return send(request(port, path).method(method, HttpRequest.BodyPublishers.noBody()));
  }

  static HttpRequest.Builder request(int port, String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
  }

  static HttpRequest.Builder post(int port, String path, String json) {
    return request(port, path)
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(json));
  }

  static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
