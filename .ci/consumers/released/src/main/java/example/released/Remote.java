package example.released;

import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.springframework.stereotype.Component;

/** Has a method for each way to declare a retry. */
@Component
public class Remote {

  @Retryable
  public int thirdTime() throws IOException {
    if (Retries.currentAttempt() < 3) {
      throw new IOException("busy");
    }
    return Retries.currentAttempt();
  }

  @Retryable("limited")
  public CompletableFuture<String> threadOfSecondAttempt() {
    return Retries.currentAttempt() < 2
        ? CompletableFuture.failedFuture(new IOException("busy"))
        : CompletableFuture.completedFuture(Thread.currentThread().getName());
  }

  @Retryable(
      strategy = "limited",
      retryOn = IllegalArgumentException.class,
      doNotRetryOn = NumberFormatException.class)
  public void filtered(Exception failure) throws Exception {
    throw failure;
  }

  @Retryable(strategy = "limited", until = "#result >= 2", fallback = "lastResult")
  public int poll(int most) {
    return Math.min(most, Retries.currentAttempt());
  }

  int lastResult(int most, RetryLimitExceededException limit) {
    return -(Integer) limit.lastResult();
  }

  @Retryable(fallback = "cached")
  public String read(String key) throws IOException {
    throw new IOException("down");
  }

  String cached(String key) {
    return "cached " + key;
  }

  public void unannotated() throws IOException {
    throw new IOException("down");
  }

  @Component
  @Retryable("custom")
  public static class Whole {
    public void fail() throws IOException {
      throw new IOException("down");
    }
  }
}
