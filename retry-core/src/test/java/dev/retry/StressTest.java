package dev.retry;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.constant;
import static dev.retry.Waiting.awaitCollected;
import static dev.retry.Waiting.pass;
import static dev.retry.Waiting.resultOf;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.internal.time.Shutdown;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Many attempts, many calls and many threads. */
@Tag("slow")
class StressTest extends Fixture {

  private static final int FAILURES = 200_000;

  private static long stackDepth() {
    return StackWalker.getInstance().walk(Stream::count);
  }

  @ParameterizedTest
  @EnumSource(
      value = Runner.class,
      names = {"BLOCKING", "READY_STAGE", "THROWING_STAGE"})
  void failuresDoNotGrowTheStack(Runner runner) {
    for (Duration wait : List.of(Duration.ZERO, ofSeconds(1))) {
      assertStackStaysFlat(
          runner, Retry.builder(constant(wait)).clock(clock).executor(Runnable::run));
    }
  }

  @Test
  void failuresOnTheLibrarysThreadsDoNotGrowTheStack() {
    assertStackStaysFlat(Runner.READY_STAGE, Retry.builder(always()));
  }

  private void assertStackStaysFlat(Runner runner, Retry.Builder retry) {
    AtomicInteger calls = new AtomicInteger();
    AtomicLong early = new AtomicLong();
    Callable<Object> step =
        () -> {
          if (calls.incrementAndGet() == 2) {
            early.set(stackDepth());
          }
          return calls.get() <= FAILURES ? Script.raise(down) : (Object) stackDepth();
        };
    assertThat(runner.call(retry, new Script(step))).isEqualTo(early.get());
  }

  @Runner.Each
  void aLongCallForgetsMostOfItsFailures(Runner runner) {
    List<Reference<Throwable>> failures = new ArrayList<>();
    Callable<Object> step =
        () -> {
          if (failures.size() == 1000) {
            awaitCollected(failures.get(500));
            return failures.stream().filter(failure -> failure.get() != null).count();
          }
          IOException failure = new IOException();
          failures.add(new WeakReference<>(failure));
          throw failure;
        };
    // The first 8, the last, and a few that the runner's threads may not have let go of yet.
    assertThat((Long) runner.call(Retry.builder(always()), new Script(step))).isBetween(9L, 20L);
  }

  @Test
  void racingEndsLeaveExactlyOneFinishAndNoAttemptAfterIt() throws Exception {
    Random random = new Random(8);
    ExecutorService racers = Executors.newFixedThreadPool(4);
    try {
      for (int round = 0; round < 3000; round++) {
        race(random, racers);
      }
    } finally {
      racers.shutdownNow();
    }
  }

  private void race(Random random, ExecutorService racers) throws Exception {
    Events heard = new Events();
    ManualClock timers = new ManualClock();
    Cancellation cancellation = Cancellation.create();
    Shutdown shutdown = new Shutdown();
    Queue<CompletableFuture<Object>> running = new ConcurrentLinkedQueue<>();
    AtomicInteger attempts = new AtomicInteger();
    RetryBudget budget = RetryBudget.of(1, 100);
    IntStream.range(0, 60).forEach(token -> budget.bucket.charge(timers));
    var builder =
        Retry.builder(constant(ofHours(1)))
            .clock(timers)
            .executor(Runnable::run)
            .budget(budget)
            .listener(heard);
    var result =
        stoppedBy(shutdown, builder)
            .cancelledBy(cancellation.child())
            .callAsync(
                () -> {
                  attempts.incrementAndGet();
                  var attempt = new CompletableFuture<Object>();
                  running.add(attempt);
                  return attempt;
                });

    // Two threads drive the call through attempts and waits while two try to end it.
    Runnable drive =
        () -> {
          for (int i = 0; i < 10; i++) {
            Optional.ofNullable(running.poll())
                .ifPresent(attempt -> attempt.completeExceptionally(down));
            Optional.ofNullable(timers.timers.poll()).ifPresent(Runnable::run);
          }
        };
    List<Runnable> ends =
        List.of(
            cancellation::cancel,
            shutdown::end,
            () -> result.cancel(true),
            () -> result.complete("mine"));
    Runnable succeed =
        () -> Optional.ofNullable(running.poll()).ifPresent(attempt -> attempt.complete("ok"));
    int moment = random.nextInt(1, 6);
    List<Callable<Object>> tasks = new ArrayList<>();
    for (Runnable end :
        List.of(
            ends.get(random.nextInt(4)),
            random.nextBoolean() ? succeed : ends.get(random.nextInt(4)))) {
      tasks.add(Executors.callable(() -> spinThen(() -> attempts.get() >= moment, end)));
      tasks.add(Executors.callable(drive));
    }
    for (Future<Object> task : racers.invokeAll(tasks)) {
      task.get();
    }
    running.forEach(attempt -> attempt.completeExceptionally(down));

    assertThat(result).isDone();
    assertThat(heard.finishes).map(FinishedCall::attempts).containsExactly(attempts.get());
    assertThat(timers.timers).allMatch(Future::isCancelled);
    assertThat(registeredOn(cancellation) + registeredOn(shutdown)).isZero();
    // Every retry that ran cost a token, except a successful one, whose call earned one.
    int success = heard.finishes.get(0).outcome() == Outcome.SUCCESS ? 1 : 0;
    assertThat(budget.bucket.tokens(timers))
        .isEqualTo(40.0 + success - Math.max(0, attempts.get() - 1 - success));
  }

  private static void spinThen(BooleanSupplier ready, Runnable action) {
    for (int i = 0; i < 2000 && !ready.getAsBoolean(); i++) {
      Thread.onSpinWait();
    }
    action.run();
  }

  @Test
  void aLongLivedCancellationKeepsNothingOfFinishedCalls() throws Exception {
    Cancellation longLived = Cancellation.after(ofDays(1));
    Retry retry =
        Retry.builder(constant(ofSeconds(1))).clock(clock).executor(Runnable::run).build();
    Reference<Cancellation> lastChild = null;
    for (int call = 0; call < 10_000; call++) {
      lastChild = callThrough(longLived.child(), retry);
    }
    assertThat(registeredOn(longLived)).isZero();
    awaitCollected(lastChild);
    assertThat(longLived.isCancelled()).isFalse();
  }

  private Reference<Cancellation> callThrough(Cancellation child, Retry retry) throws Exception {
    retry.cancelledBy(child).call(new Script(down, "ok"));
    resultOf(retry.cancelledBy(child).callAsync(new Script(down, "ok")::stage));
    return new WeakReference<>(child);
  }

  @Test
  void waitingCallsHoldNoThreadsAndOneCancellationEndsThemAll() {
    Cancellation cancellation = Cancellation.create();
    Retry retry = Retry.of(constant(ofHours(1))).cancelledBy(cancellation);
    int before = Thread.activeCount();
    var results =
        Stream.generate(() -> retry.callAsync(() -> failedFuture(down))).limit(10_000).toList();
    assertThat(Thread.activeCount() - before).isLessThan(5);
    cancellation.cancel();

    assertThat(results).allMatch(CompletableFuture::isCompletedExceptionally);
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void waitingVirtualThreadsPinNoCarrier() throws Exception {
    int calls = 5000;
    CountDownLatch allFailedOnce = new CountDownLatch(calls);
    Cancellation cancellation = Cancellation.create();
    Retry retry =
        Retry.builder(constant(ofHours(1)))
            .listener(failed -> allFailedOnce.countDown())
            .build()
            .cancelledBy(cancellation);
    var threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    var results =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> catchThrowable(() -> retry.call(new Script(down))), threads))
            .limit(calls)
            .toList();
    pass(allFailedOnce);
    cancellation.cancel();

    results.forEach(result -> assertCancelled(resultOf(result), down));
    threads.shutdown();
  }
}
