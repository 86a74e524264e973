package example.shop;

import example.clients.Remote;
import java.io.IOException;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.Recover;
import org.springframework.retry.annotation.Retryable;

public interface Stock {

  @Retryable(retryFor = IOException.class, backoff = @Backoff(1))
  String count(Remote remote) throws Exception;

  @Recover
  String unknown(IOException failure, Remote remote);
}
