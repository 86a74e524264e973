package dev.retry.spring.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.retry.AttemptTimeoutException;
import dev.retry.spring.fixture.Apps;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/** Runs one attempt that hangs under an {@code attempt-timeout}, and tells what ended it. */
final class Hangs {

  static final Duration TIMEOUT = Duration.ofMillis(200);

  private Hangs() {}

  /**
   * Returns the root cause of what the client threw, which the timeout keeps as a suppressed
   * exception.
   */
  static Throwable endOf(String threads, Callable<?> hanging) {
    var executor = new SimpleAsyncTaskExecutor();
    if (threads.equals("virtual")) {
      assumeTrue(Runtime.version().feature() >= 21, "virtual threads need Java 21");
      executor.setVirtualThreads(true);
    }
    var thrown = new AtomicReference<Throwable>();
    Apps.realTime()
        .withPropertyValues(
            "retry.strategies.payments.attempt-timeout=" + TIMEOUT,
            "retry.strategies.payments.max-attempts=1",
            "retry.strategies.payments.rethrow-last=true")
        .withBean(Calls.Annotated.class)
        .run(
            context -> {
              Calls.Annotated method = context.getBean(Calls.Annotated.class);
              thrown.set(
                  executor
                      .submit(
                          () -> {
                            Throwable failure = catchThrowable(() -> method.call(hanging));
                            assertThat(Thread.currentThread().isInterrupted())
                                .as("the interrupt outlives the attempt")
                                .isFalse();
                            return failure;
                          })
                      .get(60, TimeUnit.SECONDS));
            });
    assertThat(thrown.get()).isInstanceOf(AttemptTimeoutException.class);
    return Stream.of(thrown.get().getSuppressed())
        .map(NestedExceptionUtils::getMostSpecificCause)
        .findFirst()
        .orElseThrow();
  }
}
