package dev.retry.spring.autoconfigure;

import static dev.retry.spring.fixture.Apps.realTime;
import static dev.retry.spring.runners.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.Retry;
import dev.retry.spring.Retries;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.fixture.RetryLog;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ShutdownWarningTest {

  @RegisterExtension final RetryLog log = new RetryLog();

  @Test
  void oneWarningCountsTheWaitingCallsThatShutdownEnded() {
    realTime()
        .withPropertyValues("retry.defaults.type=constant", "retry.defaults.delay=1h")
        .run(
            context -> {
              Retry retry = context.getBean(Retries.class).get("default");
              var blocking = new Thread(new FutureTask<>(() -> retry.call(Flaky.down()::call)));
              blocking.start();
              for (int call = 0; call < 2; call++) {
                assertThat(retry.callAsync(() -> CompletableFuture.failedFuture(new IOException())))
                    .isNotDone();
              }
              eventually(() -> blocking.getState() == Thread.State.TIMED_WAITING);
            });

    assertThat(log.warnings()).singleElement().asString().startsWith("Shutdown ended 3 calls");
  }
}
