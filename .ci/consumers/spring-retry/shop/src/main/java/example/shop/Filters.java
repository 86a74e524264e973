package example.shop;

import example.clients.Remote;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.Retryable;
import org.springframework.stereotype.Service;

@Service
@SuppressWarnings("deprecation")
public class Filters {

  @Retryable(value = IOException.class, backoff = @Backoff(1))
  public String byValue(Remote remote) throws Exception {
    return remote.call();
  }

  @Retryable(
      include = {IOException.class, IllegalStateException.class},
      backoff = @Backoff(1))
  public String byInclude(Remote remote) throws Exception {
    return remote.call();
  }

  @Retryable(exclude = IllegalArgumentException.class, backoff = @Backoff(1))
  public String byExclude(Remote remote) throws Exception {
    return remote.call();
  }

  @Retryable(
      retryFor = FileNotFoundException.class,
      noRetryFor = IOException.class,
      backoff = @Backoff(1))
  public String belowExcluded(Remote remote) throws Exception {
    return remote.call();
  }

  @Retryable(
      retryFor = IOException.class,
      noRetryFor = IllegalArgumentException.class,
      backoff = @Backoff(1))
  public String withBothLists(Remote remote) throws Exception {
    return remote.call();
  }

  @Retryable(exceptionExpression = "message == 'busy'", backoff = @Backoff(1))
  public String byExpression(Remote remote) throws Exception {
    return remote.call();
  }
}
