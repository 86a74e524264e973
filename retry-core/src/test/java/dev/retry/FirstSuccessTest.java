package dev.retry;

import static dev.retry.Strategy.always;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** What a call costs when nothing goes wrong. */
class FirstSuccessTest extends Fixture {

  private final ManualClock counting = new ManualClock();
  private final Retry retry =
      Retry.builder(always())
          .clock(counting)
          .listener(failed -> {})
          .retryOn(IOException.class)
          .budget(RetryBudget.of(0.1))
          .circuitBreaker(CircuitBreaker.of(0.5))
          .build()
          .cancelledBy(Cancellation.create());

  private void succeedInEveryBlockingWay(Strategy strategy, int times) {
    for (int i = 0; i < times; i++) {
      retry.call(() -> "ok");
      retry.run(() -> {});
      retry.callUntil(() -> "ok", Objects::nonNull);
      strategy.call(() -> "ok");
    }
  }

  @Test
  void aFirstSuccessAllocatesNothing() {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    int times = 100_000;
    succeedInEveryBlockingWay(always(), 1);
    long before = threads.getCurrentThreadAllocatedBytes();
    succeedInEveryBlockingWay(always(), times);
    long after = threads.getCurrentThreadAllocatedBytes();

    // The smallest object would be 16 bytes a round.
    assertThat(before).isPositive();
    assertThat((after - before) / times).isZero();
  }

  @Test
  void aFirstSuccessReadsNoClock() {
    retry.callWithAttempt(Attempt::isCancelled);
    succeedInEveryBlockingWay(always(), 1);

    assertThat(retry.callAsync(() -> completedFuture("ok"))).isCompletedWithValue("ok");
    assertThat(counting.reads).hasValue(0);
  }
}
