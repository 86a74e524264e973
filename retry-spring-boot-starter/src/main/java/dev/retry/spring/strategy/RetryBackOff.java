package dev.retry.spring.strategy;

import dev.retry.Retry;
import dev.retry.internal.Engine;
import dev.retry.internal.policy.Decision;
import dev.retry.internal.spi.AttemptCounts;
import dev.retry.internal.time.Durations;
import dev.retry.spring.config.Logs;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.util.backoff.BackOff;
import org.springframework.util.backoff.BackOffExecution;

/** Gives a strategy's waits to a container that makes the attempts and does the waiting itself. */
public final class RetryBackOff implements BackOff {

  private final Engine engine;
  private final @Nullable Throwable failure;

  /**
   * Every attempt is taken to end in the given failure, because a {@code BackOff} hears of no later
   * one.
   */
  public RetryBackOff(Retry retry, @Nullable Throwable failure) {
    this.engine = Engine.of(retry);
    this.failure = failure;
  }

  @Override
  public BackOffExecution start() {
    return new Execution();
  }

  private final class Execution implements BackOffExecution {

    private final long began = engine.clock().nanoTime();
    private AttemptCounts tally = AttemptCounts.NONE;
    private Duration due = Duration.ZERO;
    private boolean stopped;

    @Override
    public long nextBackOff() {
      if (stopped) {
        return STOP;
      }
      // A container may ask for all waits at once, so a wait counts as soon as it has been given
      // out.
      Duration passed = Duration.ofNanos(engine.clock().nanoTime() - began);
      Duration elapsed = passed.compareTo(due) > 0 ? passed : due;
      Decision decision = engine.decide(tally, elapsed, failure);
      if (decision.outcome() != null) {
        stopped = true;
        report(decision.mistake());
        return STOP;
      }
      tally = decision.tally();
      long nanos = Durations.nanos(decision.delay());
      due = elapsed.plusNanos(nanos);
      return -Math.floorDiv(
          -nanos,
          1_000_000); // Rounding up ensures that a retry is never sooner than a server asked.
    }

    /**
     * Logs the exception. If it were thrown at the container, the message would be delivered again
     * without end.
     */
    private void report(@Nullable Throwable mistake) {
      if (mistake != null) {
        Logs.RETRY.warn("A BackOff says stop, because its strategy or a rule threw", mistake);
      }
    }
  }
}
