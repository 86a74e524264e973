package dev.retry.spring.method;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.Retry;
import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The id is made on first use, which may be anywhere in the body. */
class CallIdTest {

  static class Service {
    @Retryable(fallback = "none")
    public void call(Callable<?> body) throws Exception {
      body.call();
      throw new IOException();
    }

    void none(Callable<?> body) {}
  }

  @ParameterizedTest
  @CsvSource({"plain, false", "timed, false", "plain, true", "timed, true"})
  void itIsTheSameWhenItIsFirstReadInsideAPlainRetry(String name, boolean async) {
    app("retry.strategies: {plain.max-attempts: 2, timed.attempt-timeout: 1m}")
        .withBean(Service.class)
        .run(
            context -> {
              Retry inner = context.getBean(Retries.class).get(name);
              List<String> ids = new ArrayList<>();
              context
                  .getBean(Service.class)
                  .call(
                      () ->
                          ids.add(
                              async
                                  ? inner
                                      .callAsync(
                                          () ->
                                              CompletableFuture.completedFuture(
                                                  Retries.currentCallId()))
                                      .join()
                                  : inner.call(Retries::currentCallId)));
              assertThat(ids).hasSize(3).containsOnly(ids.get(0));
            });
  }
}
