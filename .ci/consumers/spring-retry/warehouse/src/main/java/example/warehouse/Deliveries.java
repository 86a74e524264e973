package example.warehouse;

import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.Retryable;
import org.springframework.stereotype.Service;

@Service
public class Deliveries {

  @Retryable(stateful = true, maxAttempts = 2, backoff = @Backoff(1))
  public void receive(Runnable work) {
    work.run();
  }
}
