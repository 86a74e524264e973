package dev.retry.durable.together;

import static dev.retry.durable.fixture.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.retry.durable.CallFilter;
import dev.retry.durable.CallState;
import dev.retry.durable.DurableCalls;
import dev.retry.durable.fixture.Apps;
import dev.retry.durable.fixture.Db;
import dev.retry.spring.RetryCustomizer;
import dev.retry.spring.RetrySettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.springframework.context.ConfigurableApplicationContext;

/** Makes random calls under random settings, while random events disturb them. */
final class Scenario implements AutoCloseable {

  private static final int CALLS = 24;

  final DrawnSettings settings;
  final Dependency dependency = new Dependency();
  final List<PlannedCall> planned = new ArrayList<>();
  final Db db;

  private final Random random;
  private final HikariDataSource pool;
  private final ExecutorService callers = Executors.newFixedThreadPool(3);
  private ConfigurableApplicationContext app;

  Scenario(long seed, Db db) {
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.settings = DrawnSettings.draw(random);
    this.db = db;
    this.pool = db.pool();
    this.app = start();
  }

  private ConfigurableApplicationContext start() {
    RetryCustomizer shortRetryAfter =
        (name, builder) ->
            builder.retryAfter(
                failure ->
                    failure instanceof Dependency.Throttled
                        ? Optional.of(Duration.ofMillis(15))
                        : Optional.empty());
    return Apps.start(
        pool,
        Stream.concat(
                settings.properties().stream(),
                Stream.of(dependency, shortRetryAfter, Service.class))
            .toArray());
  }

  DurableCalls storedCalls() {
    return app.getBean(DurableCalls.class);
  }

  /** Returns when the overrides are lifted, and every call has ended. */
  void play() {
    for (int number = 0; number < CALLS; number++) {
      PlannedCall call = PlannedCall.draw("call " + number, random);
      planned.add(call);
      make(call);
      disturb(call);
    }
    List.of("default", "waiting", "stored").forEach(app.getBean(RetrySettings.class)::reset);
    awaitAllEnded();
  }

  void awaitAllEnded() {
    eventually(
        () -> {
          assertThat(planned).allMatch(call -> call.returned.isDone());
          // A call moves between these two states, so one query has to cover both.
          assertThat(storedCalls().list(CallFilter.all(), null, 1000))
              .allMatch(call -> call.state() == CallState.DEAD || call.state() == CallState.DONE);
        });
  }

  /** A stored call is stored before this returns, so the order of each line is known. */
  void make(PlannedCall call) {
    dependency.calls.put(call.name, call);
    Service service = app.getBean(Service.class);
    Executor where = call.isStored() ? Runnable::run : callers;
    where.execute(
        () -> {
          try {
            var unused =
                invoke(service, call).handle((value, failure) -> call.returned.complete(failure));
          } catch (Exception failure) {
            call.returned.complete(failure);
          }
        });
  }

  private static CompletableFuture<String> invoke(Service service, PlannedCall call)
      throws Exception {
    switch (call.kind) {
      case FUTURE -> {
        return call.hasFallback
            ? service.futureOrGiveUp(call.name, call.key)
            : service.future(call.name, call.key);
      }
      case BLOCKING -> {
        if (call.hasFallback) {
          service.blockingOrGiveUp(call.name, call.key);
        } else {
          service.blocking(call.name, call.key);
        }
      }
      case STORED -> {
        if (call.hasFallback) {
          service.storedOrGiveUp(call.name, call.key);
        } else {
          service.stored(call.name, call.key);
          service.stored(call.name, call.key); // The event is published twice.
        }
      }
      case STORED_IN_LINE -> service.inLine(call.name, call.key);
    }
    return CompletableFuture.completedFuture("");
  }

  private void disturb(PlannedCall latest) {
    RetrySettings live = app.getBean(RetrySettings.class);
    String strategy = random.nextBoolean() ? "stored" : "waiting";
    switch (random.nextInt(30)) {
      case 0 -> restart();
      case 1 -> live.override("default", "max-attempts", "1");
      case 2 -> live.override(strategy, "type", "never");
      case 3 -> live.override(strategy, "circuit-breaker", "open");
      case 4, 5, 6 -> live.reset(strategy);
      case 7, 8 -> loseRunningRows();
      case 9, 10, 11 -> cancelIfInLine(latest);
      default -> {}
    }
  }

  /** Closes the application in the middle of its attempts. Callers do not outlive a process. */
  private void restart() {
    app.close();
    eventually(() -> assertThat(planned).allMatch(call -> call.returned.isDone()));
    app = start();
  }

  /** Makes the running attempts look frozen, so that their rows are taken from them. */
  private void loseRunningRows() {
    db.jdbc.update(
        "update retry_calls set last_heartbeat = '2020-01-01 00:00:00' where picked = ?", true);
  }

  private void cancelIfInLine(PlannedCall call) {
    if (call.kind == PlannedCall.Kind.STORED_IN_LINE) {
      call.cancelled = storedCalls().cancel(storedCalls().idOf("in-line", call.name));
    }
  }

  @Override
  public void close() {
    app.close();
    callers.shutdownNow();
    pool.close();
    db.close();
  }
}
