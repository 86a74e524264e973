package dev.retry.spring.listeners;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Flaky;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

class ScheduledTest {

  @EnableScheduling
  static class Jobs {
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final CompletableFuture<List<Thread>> done = new CompletableFuture<>();

    @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.DAYS)
    @Retryable
    public void nightly() {
      threads.add(Thread.currentThread());
      new Flaky(3 - threads.size()).call();
      done.complete(threads);
    }

    public CompletableFuture<List<Thread>> done() {
      return done;
    }
  }

  @Test
  void oneRunOfAJobMakesAllItsAttemptsOnTheSchedulersThread() {
    app()
        .withBean(Jobs.class)
        .run(
            context -> {
              List<Thread> threads = context.getBean(Jobs.class).done().get(60, TimeUnit.SECONDS);
              assertThat(threads).hasSize(3).containsOnly(threads.get(0));
            });
  }
}
