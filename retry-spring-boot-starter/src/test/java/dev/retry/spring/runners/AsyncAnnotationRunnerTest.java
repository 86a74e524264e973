package dev.retry.spring.runners;

import static dev.retry.spring.runners.Patience.eventually;
import static dev.retry.spring.runners.Patience.resultOf;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.Outcome;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.runners.Work.Timing;
import dev.retry.spring.runners.scenarios.UntilScenarios;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

class AsyncAnnotationRunnerTest extends Suite<AsyncAnnotationRunnerTest.Tasks>
    implements UntilScenarios {

  /** Only with {@code Future} does Spring pass a cancellation on to the running task. */
  @Async
  static class Tasks {
    @Retryable("work")
    public Future<?> plain(Work work) throws Exception {
      return work.attempt();
    }

    @Retryable(strategy = "work", key = "#work.key")
    public Future<?> keyed(Work work) throws Exception {
      return work.attempt();
    }

    @Retryable(strategy = "work", key = "#work.key", fallback = "backup")
    public Future<?> withFallback(Work work) throws Exception {
      return work.attempt();
    }

    @Retryable(strategy = "work", until = "#result == 'done'")
    public Future<?> polled(Work work) throws Exception {
      return work.attempt();
    }

    Future<?> backup(Work work, RetryLimitExceededException limit) throws Exception {
      return work.fallback(limit);
    }

    @Retryable("work")
    public CompletableFuture<?> completable(Work work) throws Exception {
      return work.attempt();
    }

    @Retryable("work")
    public void forgotten(Flaky flaky) {
      flaky.call();
    }
  }

  @EnableAsync
  static class AsyncOn {}

  AsyncAnnotationRunnerTest() {
    super(Tasks.class);
  }

  @Override
  public App open(Consumer<GenericApplicationContext> setUp) {
    return super.open(setUp.andThen(beans -> beans.registerBean(AsyncOn.class)));
  }

  @Override
  protected Future<?> start(Tasks bean, Kind kind, Work work) throws Exception {
    return switch (kind) {
      case PLAIN -> bean.plain(work);
      case KEYED -> bean.keyed(work);
      case NESTED -> throw new IllegalArgumentException("A call on another thread is not nested");
      case FALLBACK -> bean.withFallback(work);
      case UNTIL -> bean.polled(work);
    };
  }

  @Test
  void everyAttemptRunsOnTheOneThreadThatSpringHolds() throws Exception {
    List<Thread> threads = new CopyOnWriteArrayList<>();
    Work work = new Work(Timing.LATER, new Failure(1), new Failure(2), "ok");
    work.probe = () -> threads.add(Thread.currentThread());

    assertThat(resultOf(app().context.getBean(Tasks.class).completable(work))).isEqualTo("ok");
    assertThat(threads).hasSize(3).containsOnly(threads.get(0));
    assertThat(threads.get(0).getName()).startsWith("SimpleAsyncTaskExecutor");
  }

  @Test
  void aVoidMethodIsRetried() {
    Events events = app().listen();
    Flaky flaky = new Flaky(2);

    app().context.getBean(Tasks.class).forgotten(flaky);

    eventually(() -> events.outcomes().contains(Outcome.SUCCESS));
    assertThat(flaky.calls()).isEqualTo(3);
  }

  @Test
  void whereAsyncIsNotEnabledTheCallerIsNotBlocked() throws Exception {
    // The parent has it enabled, which does nothing for a child's beans.
    try (App child = super.open(beans -> beans.setParent(app().context))) {
      var running = new CompletableFuture<String>().completeOnTimeout("blocked", 60, SECONDS);

      Future<?> result =
          child.context.getBean(Tasks.class).completable(new Work(Timing.READY, running));
      running.complete("free");

      assertThat(resultOf(result)).isEqualTo("free");
    }
  }
}
