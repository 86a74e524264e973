package dev.retry.spring.autoconfigure;

import static dev.retry.spring.fixture.Apps.realTime;
import static dev.retry.spring.runners.Patience.failureOf;
import static dev.retry.spring.runners.Patience.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.Retry;
import dev.retry.RetryCancelledException;
import dev.retry.spring.Retries;
import dev.retry.spring.fixture.Flaky;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.support.GenericApplicationContext;

class ShutdownGraceTest {

  /** The phase in which Boot's web server finishes its requests. */
  private static final int DRAINING = SmartLifecycle.DEFAULT_PHASE - 1024;

  /** Runs a task when its phase stops, and holds the shutdown up meanwhile. */
  static final class Step implements SmartLifecycle {
    volatile Runnable task = () -> {};
    private volatile boolean running;

    @Override
    public int getPhase() {
      return DRAINING;
    }

    @Override
    public void start() {
      running = true;
    }

    @Override
    public void stop() {
      running = false;
      task.run();
    }

    @Override
    public boolean isRunning() {
      return running;
    }
  }

  private final List<Object> seen = new CopyOnWriteArrayList<>();
  private final ApplicationContextRunner app =
      realTime()
          .withBean(Step.class)
          .withPropertyValues(
              "retry.shutdown-grace=2h",
              "retry.defaults.type=constant",
              "retry.defaults.max-attempts=-1",
              "retry.strategies.none.delay=0",
              "retry.strategies.short.delay=5ms",
              "retry.strategies.hour.delay=1h",
              "retry.strategies.day.delay=1d");

  private static CompletableFuture<String> call(Retries retries, String name, Flaky flaky) {
    return retries.get(name).callAsync(() -> CompletableFuture.completedFuture(flaky.call()));
  }

  private static CompletableFuture<String> waiting(ApplicationContext context, String name) {
    return call(context.getBean(Retries.class), name, Flaky.down());
  }

  @Test
  void whileRequestsDrainOnlyAWaitBeyondTheGraceHasEnded() {
    app.run(
        context -> {
          Future<String> beyond = waiting(context, "day");
          Future<String> within = waiting(context, "hour");
          context.getBean(Step.class).task =
              () -> seen.addAll(List.of(beyond.isDone(), within.isDone()));

          context.close();

          assertThat(seen).containsExactly(true, false);
          assertThat(failureOf(beyond)).isInstanceOf(RetryCancelledException.class);
          assertThat(failureOf(within)).isInstanceOf(RetryCancelledException.class);
        });
  }

  @Test
  void whileRequestsDrainShortWaitsStillLeadToRetries() {
    app.run(
        context -> {
          Retries retries = context.getBean(Retries.class);
          context.getBean(Step.class).task =
              () -> {
                seen.add(retries.get("short").call(new Flaky(2)::call));
                seen.add(call(retries, "short", new Flaky(2)).join());
              };

          context.close();

          assertThat(seen).containsExactly("ok", "ok");
        });
  }

  @Test
  void aRetryWithoutWaitsCannotHoldTheShutdownUpBeyondTheGrace() {
    app.withPropertyValues("retry.shutdown-grace=20ms")
        .run(
            context -> {
              Retry retry = context.getBean(Retries.class).get("none");
              context.getBean(Step.class).task =
                  () -> seen.add(catchThrowable(() -> retry.call(Flaky.down()::call)));

              context.close();

              assertThat(seen).singleElement().isInstanceOf(RetryCancelledException.class);
            });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void waitsEndBeforeAnyBeanIsDestroyed(boolean stoppedEarlier) {
    app.run(
        context -> {
          Future<String> call = waiting(context, "hour");
          // The bean that is made last is destroyed first.
          context
              .getSourceApplicationContext(GenericApplicationContext.class)
              .registerBean("last", DisposableBean.class, () -> () -> seen.add(call.isDone()));
          context.getBean("last");
          if (stoppedEarlier) {
            context.stop();
          }

          context.close();

          assertThat(seen).containsExactly(true);
        });
  }

  @Test
  void aFirstAttemptIsNeverPrevented() {
    app.run(
        context -> {
          Retries retries = context.getBean(Retries.class);
          Flaky once = new Flaky(1);
          context.close();

          assertThat(retries.get("short").call(() -> "ok")).isEqualTo("ok");
          assertThat(resultOf(call(retries, "short", new Flaky(0)))).isEqualTo("ok");
          assertThat(failureOf(call(retries, "short", once)))
              .isInstanceOf(RetryCancelledException.class);
          assertThat(once.calls()).isEqualTo(1);
        });
  }

  @Test
  void closingAChildContextEndsOnlyItsOwnWaits() {
    app.run(
        parent -> {
          Future<String> call = waiting(parent, "day");

          app.withParent(parent).run(child -> seen.add(waiting(child, "day")));

          assertThat((Future<?>) seen.get(0)).isDone();
          assertThat(call).isNotDone();
        });
  }

  @Test
  void stoppingAndStartingTheContextEndsNoWait() {
    app.run(
        context -> {
          Future<String> call = waiting(context, "day");

          context.stop();
          context.start();

          assertThat(call).isNotDone();
          assertThat(resultOf(call(context.getBean(Retries.class), "short", new Flaky(2))))
              .isEqualTo("ok");
        });
  }

  @Test
  void aContextThatFailsToStartEndsItsWaits() {
    var call = new AtomicReference<Future<String>>();
    app.withInitializer(
            context ->
                context.addApplicationListener(
                    event -> {
                      if (event instanceof ContextRefreshedEvent) {
                        call.set(waiting(context, "hour"));
                        throw new IllegalStateException("cannot start");
                      }
                    }))
        .run(context -> assertThat(context).hasFailed());

    assertThat(failureOf(call.get())).isInstanceOf(RetryCancelledException.class);
  }
}
