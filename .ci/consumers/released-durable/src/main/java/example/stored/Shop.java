package example.stored;

import dev.retry.durable.Durable;
import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.stereotype.Component;

/** Has the annotated methods that the checks call. */
@Component
public class Shop {

  /** An argument that is stored as a JSON object. */
  public record Order(String id, int cents) {}

  private final List<String> sent = new CopyOnWriteArrayList<>();
  private volatile boolean mailIsDown;

  /** Fails once in each call, and for as long as the mail is down. */
  @Durable("send-receipt")
  @Retryable("receipts")
  public void sendReceipt(Order order) throws IOException {
    if (mailIsDown || Retries.currentAttempt() == 1) {
      throw new IOException("busy");
    }
    sent.add(order.id() + " at " + Retries.currentAttempt() + " as " + Retries.currentCallId());
  }

  @Retryable("hasty")
  public Duration hangOnce() throws InterruptedException {
    if (Retries.currentAttempt() == 1) {
      Thread.sleep(60_000);
    }
    return Retries.timeLeft().orElseThrow();
  }

  @Retryable(
      retryOn = IOException.class,
      fallback = "apologize",
      fallbackOn = IllegalStateException.class)
  public String quote() {
    throw new IllegalStateException("closed");
  }

  String apologize(Exception failure) {
    return "sorry, " + failure.getMessage();
  }

  public List<String> sent() {
    return sent;
  }

  public void setMailIsDown(boolean down) {
    mailIsDown = down;
  }
}
