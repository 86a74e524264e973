package example.clients;

import static example.clients.Limits.PAUSE;

import java.io.IOException;
import org.springframework.retry.annotation.*;
import org.springframework.stereotype.Component;

@Component
public class RatesClient {

  @Retryable(retryFor = IOException.class, maxAttempts = Limits.ATTEMPTS, backoff = @Backoff(PAUSE))
  public String withConstants(Remote remote) throws Exception {
    return remote.call();
  }

  @Retryable(label = "partner api", backoff = @Backoff(delay = 60))
  public String withoutFilter(Remote remote) throws Exception {
    return remote.call();
  }
}
