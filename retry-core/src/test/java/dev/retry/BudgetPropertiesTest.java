package dev.retry;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.maxAttempts;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.internal.Engine;
import dev.retry.test.VirtualClock;
import java.io.IOException;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class BudgetPropertiesTest {

  enum Step {
    CALL_SUCCEEDS,
    RETRY_SUCCEEDS,
    RETRY_FAILS,
    TWO_RETRIES_FAIL,
    A_SECOND_PASSES
  }

  @Property(seed = "7")
  void theBalanceFollowsAPlainCountOfHundredths(
      @ForAll @IntRange(min = 1, max = 100) int percent,
      @ForAll @IntRange(min = 1, max = 12) int maxTokens,
      @ForAll @IntRange(max = 4) int lifetimes,
      @ForAll @Size(max = 80) List<Step> steps) {
    VirtualClock clock = new VirtualClock();
    // Four of these bring the clock's reading to just before it wraps around.
    for (int i = 0; i < 2 * lifetimes; i++) {
      clock.advance(ofNanos(Long.MAX_VALUE / 4 - 1_000_000_000L));
    }
    Retry retry =
        Retry.builder(maxAttempts(3, always()))
            .clock(clock)
            .budget(RetryBudget.of(percent / 100.0, maxTokens))
            .build();
    IOException down = new IOException();
    int balance = 100 * maxTokens;

    for (Step step : steps) {
      int affordable = balance / 100;
      switch (step) {
        case CALL_SUCCEEDS -> {
          retry.call(() -> "ok");
          balance += percent;
        }
        case RETRY_SUCCEEDS -> {
          assertThat(attempts(retry, new Script(down, "ok"))).isEqualTo(affordable > 0 ? 2 : 1);
          balance += affordable > 0 ? percent : 0;
        }
        case RETRY_FAILS ->
            balance -=
                100
                    * retriesOf(
                        retry,
                        new Script(down, new DoNotRetryException(down)),
                        Math.min(affordable, 1));
        case TWO_RETRIES_FAIL ->
            balance -= 100 * retriesOf(retry, new Script(down), Math.min(affordable, 2));
        case A_SECOND_PASSES -> {
          clock.advance(ofSeconds(1));
          balance += 10;
        }
      }
      balance = Math.min(balance, 100 * maxTokens);
      assertThat(Engine.of(retry).tokens().orElseThrow()).isEqualTo(balance / 100.0);
    }
  }

  private static int retriesOf(Retry retry, Script script, int expected) {
    assertThat(attempts(retry, script) - 1).isEqualTo(expected);
    return expected;
  }

  private static int attempts(Retry retry, Script script) {
    var unused = catchThrowable(() -> retry.call(script));
    return script.calls();
  }
}
