package dev.retry.spring.slice;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.AttemptTimeoutException;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retryable;
import dev.retry.spring.autoconfigure.RetryAutoConfiguration;
import dev.retry.test.VirtualClock;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** The narrow context and the timeout of docs/reference/testing.md. */
@SpringJUnitConfig({NarrowContextTest.Prices.class, VirtualClock.class})
@ImportAutoConfiguration(RetryAutoConfiguration.class)
@TestPropertySource(properties = "retry.defaults.attempt-timeout=50ms")
class NarrowContextTest {

  static class Prices {
    @Retryable
    public String fetch(Callable<String> remote) throws Exception {
      return remote.call();
    }
  }

  @Autowired Prices prices;

  @Test
  void aHangingCallGivesUp() {
    Callable<String> hangs = new CompletableFuture<String>()::get;

    assertThatThrownBy(() -> prices.fetch(hangs))
        .isInstanceOf(RetryLimitExceededException.class)
        .hasCauseInstanceOf(AttemptTimeoutException.class);
  }
}
