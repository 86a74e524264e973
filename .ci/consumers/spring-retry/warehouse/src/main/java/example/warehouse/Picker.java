package example.warehouse;

import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.Retryable;
import org.springframework.stereotype.Service;

@Service
public class Picker {

  @Retryable(listeners = "failureLog", backoff = @Backoff(1))
  public void pick(Runnable work) {
    work.run();
  }

  @Retryable(maxAttempts = 2, backoff = @Backoff(1))
  public void pack(Runnable work) {
    work.run();
  }

  @Retryable(listeners = "", backoff = @Backoff(1))
  public void sweep(Runnable work) {
    work.run();
  }
}
