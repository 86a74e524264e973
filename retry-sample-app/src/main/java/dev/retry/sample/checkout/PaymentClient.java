package dev.retry.sample.checkout;

import dev.retry.spring.Retryable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

/** Calls the payment gateway. */
@Service
public class PaymentClient {

  private final RestClient gateway;
  private final Executor executor;

  PaymentClient(RestClient gateway, @Qualifier("applicationTaskExecutor") Executor executor) {
    this.gateway = gateway;
    this.executor = executor;
  }

  /**
   * Safe to repeat, because the gateway charges each key once. The order's id, unlike that of the
   * call, also covers a second call for the same order.
   */
  @Retryable(strategy = "payments")
  public void charge(Order order, String card) {
    gateway
        .post()
        .uri("/charges")
        .header("Idempotency-Key", order.id().toString())
        .body(Map.of("card", card, "cents", order.cents()))
        .retrieve()
        .onStatus(
            HttpStatus.PAYMENT_REQUIRED::isSameCodeAs,
            (request, response) -> {
              throw new CardDeclinedException();
            })
        .toBodilessEntity();
  }

  @Retryable(strategy = "lookups", fallback = "cardsOnly")
  public List<String> waysToPay() {
    return List.of(gateway.get().uri("/methods").retrieve().requiredBody(String[].class));
  }

  List<String> cardsOnly() {
    return List.of("card");
  }

  /** A failed future is retried as a throw is, and no thread is held during the waits. */
  @Retryable(strategy = "receipts")
  public CompletableFuture<Void> sendReceipt(Order order) {
    return CompletableFuture.runAsync(
        () -> gateway.put().uri("/receipts/{id}", order.id()).retrieve().toBodilessEntity(),
        executor);
  }
}
