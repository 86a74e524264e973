package example.shop;

import example.clients.Remote;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import lombok.RequiredArgsConstructor;
import lombok.SneakyThrows;
import lombok.extern.slf4j.Slf4j;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.Recover;
import org.springframework.retry.annotation.Retryable;
import org.springframework.stereotype.Service;

@Slf4j
@Service
@RequiredArgsConstructor
public class Quotes {

  private final Tuning tuning;

  @Retryable(retryFor = IOException.class, backoff = @Backoff(1))
  public String quote(Remote remote, int amount) throws Exception {
    return remote.call();
  }

  @Recover
  public String offline(IOException failure, Remote remote, int amount) {
    log.info("No quote after a pause of {}", tuning.getPause());
    return "offline " + amount;
  }

  @Recover
  public String broken(Exception failure, Remote remote) {
    return "broken " + failure.getClass().getSimpleName();
  }

  @SneakyThrows
  @Retryable(recover = "second", backoff = @Backoff(1))
  public List<String> named(Remote remote) {
    return List.of(remote.call());
  }

  @Recover
  List<String> first(Exception failure, Remote remote) {
    return List.of("first");
  }

  @Recover
  List<String> second(Exception failure, Remote remote) {
    return List.of("second");
  }

  @SneakyThrows
  @Retryable(backoff = @Backoff(1))
  public void store(Remote remote) {
    remote.call();
  }

  @Recover
  public void giveUp(IOException failure, Remote remote) throws Exception {
    throw new TimeoutException("gave up");
  }
}
