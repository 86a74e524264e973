package dev.retry;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.constant;
import static dev.retry.Strategy.maxAttempts;
import static dev.retry.Strategy.maxRetries;
import static dev.retry.Waiting.inThread;
import static dev.retry.Waiting.resultOf;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.internal.Engine;
import dev.retry.internal.limit.TokenBucket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BudgetTest extends Fixture {

  private final RetryBudget budget = RetryBudget.of(0.1);

  private Retry.Builder budgeted() {
    return retry(always()).budget(budget);
  }

  private double tokens() {
    return Engine.of(budgeted().build()).tokens().orElseThrow();
  }

  private void spend(int tokens) {
    limitOf(
        () -> retry(maxRetries(tokens, always())).budget(budget).build().call(new Script(down)));
  }

  private int retriesUntilRefused(Runner runner) {
    var limit = limitOf(() -> runner.call(budgeted(), new Script(down)));
    assertThat(limit.outcome()).isEqualTo(Outcome.BUDGET_EXHAUSTED);
    assertThat(limit).hasMessageContaining("retry budget used up");
    return limit.attempts() - 1;
  }

  @Runner.Each
  void aFullBudgetPaysForTenFailedRetriesAndAFirstAttemptIsNeverRefused(Runner runner) {
    assertThat(retriesUntilRefused(runner)).isEqualTo(10);
    assertThat(retriesUntilRefused(runner)).isZero();
    assertThat(runner.call(budgeted(), new Script("ok"))).isEqualTo("ok");
  }

  @Runner.Each
  void tenSuccessesEarnExactlyOneRetry(Runner runner) {
    spend(10);
    for (int successes = 0; successes < 10; successes++) {
      assertThat(retriesUntilRefused(runner)).isZero();
      runner.call(budgeted(), new Script("ok"));
    }
    assertThat(retriesUntilRefused(runner)).isEqualTo(1);
  }

  @Runner.Each
  void tenSecondsEarnExactlyOneRetry(Runner runner) {
    spend(10);
    clock.advance(ofSeconds(10).minusNanos(1));
    assertThat(retriesUntilRefused(runner)).isZero();
    clock.advance(ofNanos(1));
    assertThat(retriesUntilRefused(runner)).isEqualTo(1);
    clock.advance(ofDays(1));
    assertThat(retriesUntilRefused(runner)).isEqualTo(10);
  }

  @Runner.Each
  void aRetryIsOnCreditFromHalfUpAndPrepaidBelowAndFreeIfItSucceeds(Runner runner) {
    List<Double> duringRetry = new CopyOnWriteArrayList<>();
    Callable<Object> looks = () -> duringRetry.add(tokens());
    spend(5);
    runner.call(budgeted(), new Script(down, looks));
    spend(1);
    runner.call(budgeted(), new Script(down, looks));

    assertThat(duringRetry).containsExactly(5.0, 3.1);
    assertThat(tokens()).isEqualTo(4.2);
  }

  @Runner.Each
  void aRetryWhoseValueIsRejectedCostsAToken(Runner runner) {
    assertThat(
            limitOf(() -> runner.callUntil(budgeted(), new Script("pending"), value -> false))
                .attempts())
        .isEqualTo(11);
  }

  @Runner.Each
  void aRetryThatNeverRanCostsNothing(Runner runner) {
    for (double balance : new double[] {7, 4}) {
      spend(3);
      Cancellation cancellation = Cancellation.create();
      Retry cancelled =
          budgeted().listener(failed -> cancellation.cancel()).build().cancelledBy(cancellation);
      assertCancelled(catchThrowable(() -> runner.call(cancelled, new Script(down))), down);
      assertThat(tokens()).isEqualTo(balance);
    }
    limitOf(
        () ->
            runner.call(
                budgeted()
                    .giveUpAfter(ofSeconds(1))
                    .listener(failed -> clock.advance(ofSeconds(2))),
                new Script(down)));
    assertThat(tokens()).isEqualTo(4.2);
  }

  @Test
  void aRetryThatIsAbandonedOrReturnsNoStageCostsAToken() {
    Retry retry = budgeted().executor(Runnable::run).build();
    retry
        .callAsyncWithAttempt(
            attempt -> attempt.number() == 1 ? failedFuture(down) : new CompletableFuture<>())
        .cancel(true);
    assertThat(tokens()).isEqualTo(9);

    assertThat(
            retry.callAsyncWithAttempt(
                attempt -> attempt.number() == 1 ? failedFuture(down) : null))
        .isCompletedExceptionally();
    assertThat(tokens()).isEqualTo(8);
  }

  @Test
  void aBudgetThatHasFilledUpAgainNeedsNoClock() {
    ManualClock counting = new ManualClock();
    RetryBudget small = RetryBudget.of(1, 2);
    small.bucket.charge(counting);
    small.bucket.reward(counting);
    counting.reads.set(0);
    small.bucket.reward(counting);

    assertThat(counting.reads).hasValue(0);
  }

  @Test
  void eightThreadsNeitherLoseNorMakeUpAToken() {
    // Far from both ends, where nothing is cut off, and below half, where retries are prepaid.
    RetryBudget large = RetryBudget.of(0.5, 100_000);
    Retry retry = Retry.builder(maxAttempts(2, always())).clock(clock).budget(large).build();
    for (int i = 0; i < 70_000; i++) {
      large.bucket.charge(clock);
    }
    onEightThreads(
        () -> {
          for (int i = 0; i < 1000; i++) {
            retry.call(new Script(down, "ok"));
            limitOf(() -> retry.call(new Script(down)));
            Cancellation cancellation = Cancellation.create();
            Retry cancelled =
                retry.toBuilder()
                    .listener(failed -> cancellation.cancel())
                    .build()
                    .cancelledBy(cancellation);
            assertCancelled(catchThrowable(() -> cancelled.call(new Script(down))), down);
          }
          return null;
        });
    assertThat(Engine.of(retry).tokens().orElseThrow()).isEqualTo(30_000 + 8000 * 0.5 - 8000);
  }

  @Test
  void eightThreadsCannotOverdrawABudgetThatIsBelowHalf() {
    RetryBudget shared = RetryBudget.of(0.1, 100_000);
    for (int i = 0; i < 50_001; i++) {
      shared.bucket.charge(clock);
    }
    AtomicInteger granted = new AtomicInteger();
    onEightThreads(
        () -> {
          while (shared.bucket.request(clock) != TokenBucket.Grant.REFUSED) {
            assertThat(granted.incrementAndGet()).isLessThan(50_000);
          }
          return null;
        });
    assertThat(granted).hasValue(49_999);
    assertThat(shared.bucket.tokens(clock)).isZero();
  }

  @Test
  void eightThreadsKeepTheBalanceInItsRange() {
    Retry retry =
        Retry.builder(constant(ofSeconds(1)))
            .clock(clock)
            .budget(RetryBudget.of(1, 3))
            .giveUpAfter(ofSeconds(20))
            .build();
    onEightThreads(
        () -> {
          for (int i = 0; i < 1000; i++) {
            Script script = i % 5 == 0 ? new Script(down) : new Script(down, "ok");
            var unused = catchThrowable(() -> retry.call(script));
            assertThat(Engine.of(retry).tokens().orElseThrow()).isBetween(0.0, 3.0);
          }
          return null;
        });
  }

  private static void onEightThreads(Callable<Object> task) {
    CyclicBarrier start = new CyclicBarrier(8);
    Callable<Object> together =
        () -> {
          start.await();
          return task.call();
        };
    Stream.generate(() -> inThread(together))
        .limit(8)
        .toList()
        .forEach(thread -> resultOf(thread.result()));
  }
}
