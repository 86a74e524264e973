package example.receipts;

import dev.retry.durable.Durable;
import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import java.util.concurrent.CompletableFuture;
import org.springframework.stereotype.Service;

/** Fails at its first attempt. */
@Service
class Mailer {
  private final CompletableFuture<String> sent = new CompletableFuture<>();

  @Durable("send-receipt")
  @Retryable(strategy = "receipts")
  public void sendReceipt(String orderId) {
    if (Retries.currentAttempt() == 1) {
      throw new IllegalStateException("busy");
    }
    sent.complete(orderId + " at attempt " + Retries.currentAttempt());
  }

  public CompletableFuture<String> sent() {
    return sent;
  }
}
