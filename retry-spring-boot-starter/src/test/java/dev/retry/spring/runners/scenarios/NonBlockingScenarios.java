package dev.retry.spring.runners.scenarios;

import static dev.retry.Strategy.always;
import static dev.retry.Strategy.constant;
import static dev.retry.Strategy.maxAttempts;
import static dev.retry.spring.runners.Patience.eventually;
import static dev.retry.spring.runners.Patience.failureOf;
import static dev.retry.spring.runners.Patience.resultOf;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.Outcome;
import dev.retry.RetryCancelledException;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.runners.App;
import dev.retry.spring.runners.Failure;
import dev.retry.spring.runners.Kind;
import dev.retry.spring.runners.Work;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.api.Test;

/** For the return types whose calls move from thread to thread. */
public interface NonBlockingScenarios extends NestingScenarios {

  /** Binding the annotation takes the thread-local that only the caller's thread has. */
  @Aspect
  class Inner {
    final List<String> seen = new CopyOnWriteArrayList<>();

    @Around("@annotation(retryable)")
    public Object around(ProceedingJoinPoint call, Retryable retryable) throws Throwable {
      seen.add(retryable.fallback());
      return call.proceed();
    }
  }

  @Test
  default void theCallerMakesTheFirstAttemptAndTheLibrarysWorkersTheRest() throws Exception {
    List<String> threads = new CopyOnWriteArrayList<>();
    Work work = Work.failing();
    work.probe = () -> threads.add(Thread.currentThread().getName());
    app().strategy = maxAttempts(3, attempt -> ofSeconds(attempt - 1));

    failureOf(app().call(Kind.PLAIN, work));

    assertThat(threads).hasSize(3).first().asString().startsWith(Thread.currentThread().getName());
    assertThat(threads.subList(1, 3)).allMatch(name -> name.startsWith("retry-worker-"));
  }

  @Test
  default void theCallersContextFollowsTheCallAndStaysOnNoThread() throws Exception {
    List<String> seen = new CopyOnWriteArrayList<>();
    Work work = Work.failing();
    work.probe = () -> seen.add(CallerState.ofThisThread());
    ExecutorService pool = Executors.newSingleThreadExecutor();
    try (App app = open(beans -> beans.registerBean("retryExecutor", Executor.class, () -> pool))) {
      app.strategy = maxAttempts(3, constant(ofMillis(1)));
      app.listener = failed -> work.probe.run();

      resultOf(CallerState.during(() -> app.call(Kind.FALLBACK, work)));

      assertThat(seen).as("3 attempts, 3 events, a fallback").hasSize(7);
      assertThat(seen).containsOnly(CallerState.PRESENT);
      for (ExecutorService used : List.of(pool, Work.REMOTE)) {
        assertThat(resultOf(used.submit(CallerState::ofThisThread))).isEqualTo(CallerState.ABSENT);
      }
    } finally {
      pool.shutdown();
    }
  }

  @Test
  default void anAspectFurtherInRunsForEveryAttempt() throws Exception {
    try (App app = open(beans -> beans.registerBean(Inner.class))) {
      app.strategy = maxAttempts(3, always());

      assertThat(resultOf(app.call(Kind.FALLBACK, Work.failing()))).isEqualTo("fallback");
      assertThat(app.context.getBean(Inner.class).seen)
          .containsExactly("backup", "backup", "backup");
    }
  }

  @Test
  default void anExecutorThatRejectsCancelsTheCallAndKeepsTheFailure() throws Exception {
    ExecutorService closed = Executors.newSingleThreadExecutor();
    closed.shutdown();
    try (App app =
        open(beans -> beans.registerBean("retryExecutor", Executor.class, () -> closed))) {
      Events events = app.listen();
      app.strategy = constant(ofMillis(1));

      assertThat(failureOf(app.call(Kind.FALLBACK, Work.failing())))
          .isInstanceOf(RetryCancelledException.class)
          .hasMessageContaining("the executor rejected")
          .hasRootCauseInstanceOf(Failure.class);
      assertThat(events.outcomes()).containsExactly(Outcome.CANCELLED);
    }
  }

  @Test
  default void cancellingDuringTheFallbackCancelsIt() throws Exception {
    Events events = app().listen();
    var running = new CompletableFuture<>();
    Work work = Work.failing();
    work.fallbackStep = running;
    Future<?> result = app().call(Kind.FALLBACK, work);
    eventually(() -> running.getNumberOfDependents() > 0);

    result.cancel(true);

    eventually(running::isCancelled);
    assertThat(events.outcomes()).containsExactly(Outcome.ATTEMPTS_EXHAUSTED);
  }
}
