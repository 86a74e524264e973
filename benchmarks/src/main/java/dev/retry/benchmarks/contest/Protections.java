package dev.retry.benchmarks.contest;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.maxAttempts;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.Timeout;
import dev.failsafe.function.CheckedSupplier;
import dev.retry.CircuitBreaker;
import dev.retry.Retry;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.time.Duration;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.CompilerControl;

/** A healthy operation under one protection. Retry also retries; a peer has the protection only. */
public final class Protections {

  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final Duration OPEN_FOR = Duration.ofSeconds(10);
  private static final int WINDOW = 20;

  private Protections() {}

  /** Both run the operation on the caller's thread, and would interrupt it. */
  public static Supplier<String> timeout(Contestant contestant) {
    return switch (contestant) {
      case RETRY -> calling(builder().attemptTimeout(TIMEOUT).build());
      case FAILSAFE -> {
        FailsafeExecutor<String> executor =
            Failsafe.with(Timeout.<String>builder(TIMEOUT).withInterrupt().build());
        CheckedSupplier<String> operation = Protections::succeed;
        yield () -> executor.get(operation);
      }
      default ->
          throw new IllegalArgumentException("Timeouts: RETRY or FAILSAFE, not " + contestant);
    };
  }

  /** Both would open when half of the last 20 have failed. */
  public static Supplier<String> breaker(Contestant contestant) {
    return switch (contestant) {
      case RETRY ->
          calling(builder().circuitBreaker(CircuitBreaker.of(0.5, WINDOW, OPEN_FOR)).build());
      case RESILIENCE4J ->
          io.github.resilience4j.circuitbreaker.CircuitBreaker.of(
                  "contest",
                  CircuitBreakerConfig.custom()
                      .failureRateThreshold(50)
                      .slidingWindowSize(WINDOW)
                      .minimumNumberOfCalls(WINDOW)
                      .waitDurationInOpenState(OPEN_FOR)
                      .build())
              .decorateSupplier(Protections::succeed);
      default ->
          throw new IllegalArgumentException("Breakers: RETRY or RESILIENCE4J, not " + contestant);
    };
  }

  private static Retry.Builder builder() {
    return Retry.builder(maxAttempts(Contestant.ATTEMPTS, always()));
  }

  private static Supplier<String> calling(Retry retry) {
    Retry.Operation<String, RuntimeException> operation = Protections::succeed;
    return () -> retry.call(operation);
  }

  // Unlike Flaky it writes nothing, so threads cannot meet on a cache line of the benchmark's own.
  @CompilerControl(CompilerControl.Mode.DONT_INLINE)
  public static String succeed() {
    return "done";
  }
}
