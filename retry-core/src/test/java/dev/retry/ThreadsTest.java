package dev.retry;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.constant;
import static dev.retry.Strategy.maxAttempts;
import static dev.retry.Waiting.failureOf;
import static dev.retry.Waiting.pass;
import static dev.retry.Waiting.resultOf;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retry.internal.time.SystemClock;
import dev.retry.internal.time.Threads;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which threads do the work, on the real clock. */
class ThreadsTest extends Fixture {

  private final List<Thread> threads = new CopyOnWriteArrayList<>();

  private CompletableFuture<Object> failTwice(Retry.Builder retry) {
    Script script = new Script(down, down, "ok");
    return retry
        .build()
        .callAsync(
            () -> {
              threads.add(Thread.currentThread());
              return script.stage();
            });
  }

  private static boolean isWorker(Thread thread) {
    return thread.getName().matches("retry-worker-\\d+");
  }

  @Test
  void theFirstAttemptRunsOnTheCallersThreadAndLaterOnesOnDaemonWorkers() {
    resultOf(failTwice(Retry.builder(attempt -> ofMillis(attempt - 1))));

    assertThat(threads).hasSize(3).startsWith(Thread.currentThread());
    assertThat(threads.subList(1, 3)).allMatch(ThreadsTest::isWorker).allMatch(Thread::isDaemon);
  }

  @Test
  void laterAttemptsRunOnTheGivenExecutor() {
    Executor own = task -> new Thread(task, "own").start();
    resultOf(failTwice(Retry.builder(attempt -> ofMillis(attempt - 1)).executor(own)));

    assertThat(threads.subList(1, 3)).map(Thread::getName).containsOnly("own");
  }

  @Test
  void theTimerRunsNeitherAnExecutorNorAnAttempt() {
    Executor direct =
        task -> {
          threads.add(Thread.currentThread());
          task.run();
        };
    resultOf(failTwice(Retry.builder(constant(ofMillis(1))).executor(direct)));

    assertThat(threads.subList(1, 5)).allMatch(ThreadsTest::isWorker);
  }

  @Test
  void theTimerRunsNoCallbackAtADeadline() {
    Retry retry = hourly().build().cancelledBy(Cancellation.after(ofMillis(40)));
    var callback =
        retry
            .callAsync(() -> failedFuture(down))
            .handle((value, thrown) -> Thread.currentThread().getName());

    assertThat(resultOf(callback)).isNotEqualTo("retry-timer");
  }

  @Test
  void theTimerIsADaemon() {
    var timer = new CompletableFuture<Thread>();
    var unused = Threads.schedule(0, () -> timer.complete(Thread.currentThread()));

    assertThat(resultOf(timer).getName()).isEqualTo("retry-timer");
    assertThat(resultOf(timer).isDaemon()).isTrue();
  }

  @Test
  void aRealWaitLastsAtLeastAsLongAsItShould() {
    for (Runner runner : List.of(Runner.BLOCKING, Runner.READY_STAGE)) {
      LockSupport.unpark(Thread.currentThread()); // A stray wake-up must not cut it short.
      long start = System.nanoTime();
      runner.call(Retry.builder(constant(ofMillis(20))), new Script(down, "ok"));

      assertThat(ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(ofMillis(20));
    }
  }

  @Test
  void theTimeLimitRunsOnTheRealClockByDefault() {
    var retry = Retry.builder(maxAttempts(1000, constant(ofMillis(1)))).giveUpAfter(ofMillis(10));
    assertThat(limitOf(() -> retry.build().call(new Script(down))).outcome())
        .isEqualTo(Outcome.TIME_EXHAUSTED);
  }

  @Test
  void attemptsThatBlockDoNotStarveOtherCallsAndTheirWorkersInheritNothing() {
    int calls = Math.min(3 * Runtime.getRuntime().availableProcessors() + 3, 200);
    CountDownLatch allRunning = new CountDownLatch(calls);
    InheritableThreadLocal<String> secret = new InheritableThreadLocal<>();
    secret.set("the caller's");
    Callable<Object> blocks =
        () -> {
          allRunning.countDown();
          pass(allRunning);
          return secret.get();
        };
    Retry retry = Retry.of(maxAttempts(2, always()));
    var results =
        Stream.generate(() -> retry.callAsync(new Script(down, blocks)::stage))
            .limit(calls)
            .toList();

    assertThat(results).allSatisfy(result -> assertThat(resultOf(result)).isNull());
  }

  @Test
  void attemptsThatWaitForOtherCallsAllFinish() {
    Retry retry = Retry.of(maxAttempts(2, always()));
    var allStarted = new CountDownLatch(300);
    Callable<Object> joins =
        () -> {
          allStarted.countDown();
          pass(allStarted);
          return retry.callAsync(new Script(down, "ok")::stage).join();
        };

    var results =
        Stream.generate(() -> retry.callAsync(new Script(down, joins)::stage)).limit(300).toList();

    assertThat(results).allSatisfy(result -> assertThat(resultOf(result)).isEqualTo("ok"));
  }

  @Test
  void blockedWorkersDelayNeitherADeadlineNorAHandOver() throws InterruptedException {
    var blocked = new CountDownLatch(300);
    var release = new CompletableFuture<Object>();
    Callable<Object> blocks =
        () -> {
          blocked.countDown();
          return release.join();
        };
    for (int i = 0; i < 300; i++) {
      var unused = Retry.of(always()).callAsync(new Script(down, blocks)::stage);
    }
    try {
      pass(blocked);
      Retry deadline = hourly().build().cancelledBy(Cancellation.after(ofMillis(20)));
      assertThat(failureOf(deadline.callAsync(() -> failedFuture(down))))
          .isInstanceOf(RetryCancelledException.class);
      assertThat(resultOf(failTwice(Retry.builder(constant(ofMillis(1))).executor(Runnable::run))))
          .isEqualTo("ok");
    } finally {
      release.complete("done");
    }
  }

  @Test
  void aTimeLimitEndsACallThatItsExecutorHasNotStarted() {
    Retry retry =
        retry(always())
            .clock(SystemClock.INSTANCE)
            .giveUpAfter(ofMillis(30))
            .executor(task -> {})
            .build();

    assertThat(limitOf(() -> resultOf(retry.callAsync(() -> failedFuture(down)))).outcome())
        .isEqualTo(Outcome.TIME_EXHAUSTED);
  }

  @Test
  void anInterruptThatAFirstAsynchronousAttemptThrowsIsPutBackOnTheCaller() {
    var interrupt = new InterruptedException();
    var result =
        attempts(3)
            .build()
            .callAsync(() -> Script.<CompletableFuture<Object>, Exception>raise(interrupt));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(failureOf(result)).isSameAs(interrupt);
  }

  @Test
  void anotherThreadThatAsksABlockingAttemptIsAnsweredForTheCall() {
    List<Boolean> answers = new CopyOnWriteArrayList<>();
    attempts(1)
        .build()
        .runWithAttempt(
            attempt -> {
              Runnable askInterrupted =
                  () -> {
                    Thread.currentThread().interrupt();
                    answers.add(attempt.isCancelled());
                  };
              CompletableFuture.runAsync(askInterrupted, task -> new Thread(task).start()).join();
              Thread.currentThread().interrupt();
              var asked = Waiting.inThread(() -> answers.add(attempt.isCancelled())).result();
              while (!asked.isDone()) {
                Thread.onSpinWait();
              }
            });

    assertThat(answers).containsExactly(false, true);
  }

  @Test
  void theLibrarysThreadsStartOnFirstUseAndEndWhenIdle() throws Exception {
    // A second copy of the library has threads of its own, which other tests do not keep busy.
    URL classes = Retry.class.getProtectionDomain().getCodeSource().getLocation();
    try (var copy = new URLClassLoader(new URL[] {classes}, null)) {
      Supplier<List<String>> own =
          () ->
              Thread.getAllStackTraces().keySet().stream()
                  .filter(thread -> thread.getContextClassLoader() == copy)
                  .map(Thread::getName)
                  .toList();
      Method execute =
          Class.forName(Threads.class.getName(), true, copy)
              .getDeclaredMethod("execute", Runnable.class);
      execute.setAccessible(true);
      assertThat(own.get()).isEmpty();

      var first = new CompletableFuture<Thread>();
      var loader = first.thenApply(Thread::getContextClassLoader);
      execute.invoke(null, (Runnable) () -> first.complete(Thread.currentThread()));
      assertThat(resultOf(loader)).isSameAs(copy);
      assertThat(resultOf(first).getName()).isEqualTo("retry-worker-1");
      assertThat(resultOf(first).isDaemon()).isTrue();
      await().atMost(ofSeconds(40)).until(own::get, List::isEmpty);
    }
  }
}
