package dev.retry.spring.docs;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.CircuitOpenException;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Flaky;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** The code in docs/reference/annotation.md. */
class AnnotationExamplesTest {

  public record Export(boolean done) {}

  static class Remote {
    int calls;

    BigDecimal rate(String currency) throws IOException {
      throw currency.equals("XXX") ? new FileNotFoundException() : new IOException();
    }

    String charge(String order, String idempotencyKey) {
      return idempotencyKey;
    }

    String post(String customerId, String event) throws IOException {
      if (customerId.equals("down")) {
        throw new IOException();
      }
      return "delivered";
    }

    Export status(String id) {
      return new Export(++calls == 3);
    }
  }

  static class Service {
    private final Remote remote = new Remote();
    private final Map<String, BigDecimal> cache = Map.of("EUR", BigDecimal.ONE);

    @Retryable(retryOn = IOException.class, doNotRetryOn = FileNotFoundException.class)
    public BigDecimal freshRate(String currency) throws IOException {
      return remote.rate(currency);
    }

    @Retryable(strategy = "webhooks", key = "#customerId")
    public String deliver(String customerId, String event) throws IOException {
      return remote.post(customerId, event);
    }

    @Retryable(fallback = "lastKnownRate")
    public BigDecimal rate(String currency) throws IOException {
      return remote.rate(currency);
    }

    BigDecimal lastKnownRate(String currency, RetryLimitExceededException limit) {
      return cache.get(currency);
    }

    @Retryable(
        fallback = "noRate",
        fallbackOn = FileNotFoundException.class,
        doNotRetryOn = FileNotFoundException.class)
    public Optional<BigDecimal> findRate(String currency) throws IOException {
      return Optional.of(remote.rate(currency));
    }

    Optional<BigDecimal> noRate(FileNotFoundException unknownCurrency) {
      return Optional.empty();
    }

    Optional<BigDecimal> noRate(String currency, IOException outage) {
      return Optional.ofNullable(cache.get(currency));
    }

    @Retryable
    public String charge(String order) {
      return remote.charge(order, Retries.currentCallId());
    }

    @Retryable(strategy = "polling", until = "#result.done")
    public Export awaitExport(String id) {
      return remote.status(id);
    }
  }

  private final ApplicationContextRunner app =
      app("retry.strategies: {polling.type: constant, payments.max-attempts: 2, webhooks: {circuit-breaker: 100%, circuit-window: 2}}")
          .withBean(Service.class);

  @Test
  void theAnnotatedMethodsDoWhatThePageSays() {
    app.run(
        context -> {
          Service service = context.getBean(Service.class);
          assertThatThrownBy(() -> service.freshRate("XXX"))
              .isInstanceOf(FileNotFoundException.class);
          assertThatThrownBy(() -> service.freshRate("EUR"))
              .isInstanceOf(RetryLimitExceededException.class);
          assertThat(service.rate("EUR")).isOne();
          assertThat(service.findRate("XXX")).isEmpty();
          assertThat(service.findRate("EUR")).contains(BigDecimal.ONE);
          assertThat(service.charge("7")).hasSize(36);
          assertThat(service.awaitExport("7").done()).isTrue();
        });
  }

  @Test
  void plainCodeGetsTheSameStrategy() {
    app.run(
        context -> {
          Retries retries = context.getBean(Retries.class);
          Flaky gateway = new Flaky(1);
          String receipt = retries.get("payments").call(() -> gateway.call());
          assertThat(receipt).isEqualTo("ok");
        });
  }

  @Test
  void oneCustomersOutageOpensOnlyThatCustomersCircuit() {
    app.run(
        context -> {
          Service service = context.getBean(Service.class);

          assertThatThrownBy(() -> service.deliver("down", "paid"))
              .isInstanceOf(CircuitOpenException.class);
          assertThat(service.deliver("up", "paid")).isEqualTo("delivered");
        });
  }
}
