package dev.retry;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.constant;
import static dev.retry.Strategy.maxAttempts;
import static dev.retry.Waiting.eventually;
import static dev.retry.Waiting.failureOf;
import static dev.retry.Waiting.inThread;
import static dev.retry.Waiting.resultOf;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.internal.time.Shutdown;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A budget bounds the retries that are under way. */
class TurnsTest extends Fixture {

  private final World world = new World();
  private final List<CompletableFuture<Object>> retries = new CopyOnWriteArrayList<>();

  private Retry.Builder budgeted(int tokens) {
    return retry(maxAttempts(2, always()))
        .clock(world)
        .executor(Runnable::run)
        .budget(RetryBudget.of(0.1, tokens));
  }

  /** Its first attempt fails, and its retry is left in {@link #retries}. */
  private CompletableFuture<Object> failOnce(Retry retry) {
    return retry.callAsyncWithAttempt(
        attempt -> {
          if (attempt.number() == 1) {
            return failedFuture(down);
          }
          var running = new CompletableFuture<Object>();
          retries.add(running);
          return running;
        });
  }

  private List<CompletableFuture<Object>> failOnce(Retry retry, int calls) {
    return Stream.generate(() -> failOnce(retry)).limit(calls).toList();
  }

  @ParameterizedTest
  @CsvSource({"2000, 0", "0, 3000"})
  void aSlowOutageLetsFewRetriesThrough(long attemptMillis, long waitMillis) {
    var sent = new AtomicInteger();
    Retry retry =
        retry(maxAttempts(3, constant(ofMillis(waitMillis))))
            .clock(world)
            .executor(Runnable::run)
            .budget(RetryBudget.of(0.1))
            .build();
    for (int call = 0; call < 4000; call++) {
      var unused =
          retry.callAsyncWithAttempt(
              attempt -> {
                sent.addAndGet(attempt.number() > 1 ? 1 : 0);
                var answer = new CompletableFuture<Object>();
                var timer =
                    world.schedule(
                        ofMillis(attemptMillis), () -> answer.completeExceptionally(down));
                assertThat(timer).isNotDone();
                return answer;
              });
      world.pass(ofMillis(1));
    }
    world.pass(ofMinutes(1));

    assertThat(events.finishes).hasSize(4000);
    assertThat(sent.get()).isBetween(10, 35);
  }

  @Test
  void aRetryThatSucceedsFreesTwoTurnsSoAllGoOnAfterABriefFault() {
    var calls = failOnce(budgeted(10).build(), 200);
    assertThat(retries).hasSize(10);

    for (int i = 0; i < 200; i++) {
      retries.get(i).complete("ok");
      world.pass(Duration.ZERO);
      assertThat(retries).hasSize(Math.min(200, 10 + 2 * (i + 1)));
    }
    assertThat(calls).allSatisfy(call -> assertThat(call).isCompletedWithValue("ok"));
    assertThat(world.pending()).isZero();
  }

  @Test
  void thereAreNeverMoreFreeTurnsThanTokens() {
    Retry retry = budgeted(2).build();
    retry.run(() -> {});
    failOnce(retry, 5);
    assertThat(retries).hasSize(2);

    retry.run(() -> {});
    world.pass(Duration.ZERO);
    assertThat(retries).hasSize(3);
  }

  @Test
  void aRetryOnCreditEndsIfTheBalanceIsSpentBeforeItStarts() {
    var calls = failOnce(budgeted(1).build(), 3);
    retries.get(0).completeExceptionally(down);
    world.pass(Duration.ZERO);

    assertThat(retries).hasSize(1);
    assertThat(calls.subList(1, 3))
        .allSatisfy(
            call ->
                assertThat(limitOf(() -> resultOf(call)).outcome())
                    .isEqualTo(Outcome.BUDGET_EXHAUSTED));
  }

  @Test
  void aLongRetryFreesItsTurnAfterTenSecondsAndOnlyOnce() {
    failOnce(budgeted(1).build(), 4);
    world.pass(ofSeconds(10).minusNanos(1));
    assertThat(retries).hasSize(1);
    world.pass(ofNanos(1));
    assertThat(retries).hasSize(2);

    retries.get(0).complete("ok");
    world.pass(Duration.ZERO);
    assertThat(retries).hasSize(3);
  }

  @Test
  void aHoldEndsAtTheTimeLimitOrByCancellationAndGivesUpItsPlace() {
    Retry retry = budgeted(1).build();
    Cancellation cancellation = Cancellation.create();
    var unused = failOnce(retry);
    var late = failOnce(retry.toBuilder().giveUpAfter(ofSeconds(3)).build());
    var cancelled = failOnce(retry.cancelledBy(cancellation));
    failOnce(retry).cancel(true);
    var patient = failOnce(retry);

    cancellation.cancel();
    assertCancelled(failureOf(cancelled), down);
    world.pass(ofSeconds(3));
    assertThat(limitOf(() -> resultOf(late)).outcome()).isEqualTo(Outcome.TIME_EXHAUSTED);
    retries.get(0).complete("ok");
    world.pass(Duration.ZERO);
    retries.get(1).complete("ok");

    assertThat(patient).isCompletedWithValue("ok");
    assertThat(retries).hasSize(2);
    assertThat(registeredOn(cancellation)).isZero();
  }

  @Runner.Each
  void aHoldIsNotAmongAVirtualClocksWaitsAndLastsUntilATurnIsFree(Runner runner) {
    Shutdown watched = new Shutdown();
    Retry retry =
        stoppedBy(watched, attempts(2).executor(Runnable::run).budget(RetryBudget.of(0.1, 1)));
    var unused = failOnce(retry);
    Script script = new Script(down, "ok");
    var held = inThread(() -> runner.call(retry, script));
    eventually(
        () -> clock.waits().size() == 2 && held.thread().getState().name().endsWith("WAITING"));
    assertThat(script.calls()).isEqualTo(1);

    retries.get(0).complete("ok");

    assertThat(resultOf(held.result())).isEqualTo("ok");
    assertThat(clock.waits()).hasSize(2);
    assertThat(registeredOn(watched)).isZero();
  }

  @Runner.Each
  void theEndOfTheShutdownGraceEndsAHold(Runner runner) {
    Shutdown shutdown = new Shutdown();
    Retry retry = stoppedBy(shutdown, budgeted(1));
    var unused = failOnce(retry);
    var held = inThread(() -> runner.call(retry, new Script(down, "ok")));
    eventually(() -> registeredOn(shutdown) == 1);

    shutdown.begin(ofMillis(20));

    assertCancelled(failureOf(held.result()), down);
    assertThat(shutdown.ended()).isEqualTo(1);
  }

  @Test
  void anInterruptEndsABlockingHold() {
    Retry retry = budgeted(1).build();
    var unused = failOnce(retry);
    var held = inThread(() -> retry.call(new Script(down, "ok")));
    eventually(() -> held.thread().getState() == Thread.State.WAITING);

    held.thread().interrupt();

    assertCancelled(failureOf(held.result()), down);
  }

  @Runner.Each
  void nestedRetriesOnOneBudgetDoNotStallEachOther(Runner runner) {
    Retry retry = budgeted(1).build();
    Callable<Object> innermost = () -> runner.call(retry, new Script(down, "ok"));
    Callable<Object> inner = () -> runner.call(retry, new Script(down, innermost));

    assertThat(resultOf(inThread(() -> runner.call(retry, new Script(down, inner))).result()))
        .isEqualTo("ok");
  }

  @Test
  void aRetryLendsItsTurnToOneCallAtATime() {
    Retry retry = budgeted(1).build();
    Callable<Object> fansOut = () -> failOnce(retry, 3);
    var outer =
        retry.callAsyncWithAttempt(
            attempt ->
                attempt.number() == 1
                    ? failedFuture(down)
                    : new Script(fansOut).stage().thenCompose(calls -> new CompletableFuture<>()));

    assertThat(outer).isNotDone();
    assertThat(retries).hasSize(1);
    retries.get(0).complete("ok");
    world.pass(Duration.ZERO);
    assertThat(retries).hasSize(2);
  }

  @Test
  void aTurnComesBackFromACallThatItsExecutorDoesNotStart() {
    Retry retry = budgeted(1).build();
    var handedOver = new AtomicInteger();
    Executor stuck = task -> (handedOver.incrementAndGet() == 1 ? task : (Runnable) () -> {}).run();
    failOnce(retry, 1);
    failOnce(retry.toBuilder().executor(stuck).build(), 1);
    failOnce(retry, 1);

    world.pass(ofSeconds(10));
    assertThat(List.of(handedOver.get(), retries.size())).containsExactly(2, 1);
    world.pass(ofSeconds(10));
    assertThat(retries).hasSize(2);
  }
}
