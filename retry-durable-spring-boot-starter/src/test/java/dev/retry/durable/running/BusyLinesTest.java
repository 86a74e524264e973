package dev.retry.durable.running;

import static dev.retry.durable.fixture.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.transaction.annotation.Isolation.READ_COMMITTED;

import com.zaxxer.hikari.HikariDataSource;
import dev.retry.durable.CallFilter;
import dev.retry.durable.CallState;
import dev.retry.durable.Durable;
import dev.retry.durable.DurableCalls;
import dev.retry.durable.fixture.Apps;
import dev.retry.durable.fixture.Db;
import dev.retry.durable.fixture.Warnings;
import dev.retry.spring.Retryable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Three instances with small pools run lines, while callers store, cancel, hurry and redrive their
 * calls. No call may be lost, repeated or stranded, and no two of a line may overlap.
 */
@Tag("slow")
class BusyLinesTest {

  private static final int CALLERS = 3;
  private static final int LINES_PER_CALLER = 3;
  private static final int CALLS_PER_CALLER = 80;

  @RegisterExtension final Warnings warnings = new Warnings();
  private final Deque<AutoCloseable> open = new ArrayDeque<>();
  private final Log log = new Log();
  private final List<ConfigurableApplicationContext> instances = new ArrayList<>();
  private final Set<String> cancelled = ConcurrentHashMap.newKeySet();

  /** What the attempts of all instances have done. */
  static final class Log {
    final Set<String> runningLines = ConcurrentHashMap.newKeySet();
    final List<String> overlaps = new CopyOnWriteArrayList<>();
    final Map<String, Integer> attempts = new ConcurrentHashMap<>();
    final Map<String, List<Integer>> firstAttemptsByLine = new ConcurrentHashMap<>();
  }

  static class Events {
    private final Log log;
    private final JdbcTemplate jdbc;

    Events(Log log, JdbcTemplate jdbc) {
      this.log = log;
      this.jdbc = jdbc;
    }

    @Durable(value = "event", orderedBy = "#line", unique = "#call", deadline = "#within")
    @Retryable(strategy = "calls", key = "#number % 2")
    @Transactional(isolation = READ_COMMITTED, rollbackFor = IOException.class)
    public void deliver(String line, String call, int number, int failures, Duration within)
        throws IOException {
      if (!log.runningLines.add(line)) {
        log.overlaps.add(call);
      }
      try {
        int attempt = log.attempts.merge(call, 1, Integer::sum);
        if (attempt == 1 && within.toHours() > 0) {
          log.firstAttemptsByLine
              .computeIfAbsent(line, unused -> new CopyOnWriteArrayList<>())
              .add(number);
        }
        jdbc.update("insert into effects values (?)", call);
        if (attempt <= failures) {
          throw new IOException();
        }
      } finally {
        log.runningLines.remove(line);
      }
    }
  }

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable part : open) {
      part.close();
    }
  }

  @Test
  void linesSurviveTheirOperatorsOnH2() {
    play(Db.h2());
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "RETRY_TEST_POSTGRES_URL", matches = ".+")
  void linesSurviveTheirOperatorsOnPostgres() {
    play(Db.postgres());
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "RETRY_TEST_MARIADB_URL", matches = ".+")
  void linesSurviveTheirOperatorsOnMariaDb() {
    play(Db.mariaDb());
  }

  private void play(Db db) {
    open.push(db);
    IntStream.range(0, 3).forEach(i -> instances.add(start(db)));

    IntStream.range(0, CALLERS)
        .mapToObj(
            caller ->
                CompletableFuture.runAsync(() -> call(caller), work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);
    eventually(
        () -> {
          instances.get(0).getBean(DurableCalls.class).runNow(dead());
          assertThat(db.count("retry_calls where keep_until is null")).isZero();
        });

    assertThat(log.overlaps).isEmpty();
    assertThat(log.firstAttemptsByLine.values()).allSatisfy(line -> assertThat(line).isSorted());
    assertThat(db.effects()).doesNotHaveDuplicates();
    assertThat(db.effects().stream().filter(call -> !cancelled.contains(call)))
        .hasSize(CALLERS * CALLS_PER_CALLER - cancelled.size());
    assertThat(warnings.all).allMatch(line -> line.contains("dead letter"));
  }

  private ConfigurableApplicationContext start(Db db) {
    HikariDataSource pool = db.pool();
    pool.setMaximumPoolSize(6);
    open.push(pool);
    var app =
        Apps.start(
            pool,
            log,
            Events.class,
            "retry.durable.threads=8",
            "retry.durable.poll-interval=200ms",
            "retry.durable.recover-after=1h",
            "retry.strategies.calls.max-concurrent=2");
    open.push(app);
    return app;
  }

  /** Each line has one caller, so the order of its calls is known. */
  private void call(int caller) {
    var random = new Random(caller);
    for (int number = 0; number < CALLS_PER_CALLER; number++) {
      var app = instances.get(random.nextInt(instances.size()));
      DurableCalls calls = app.getBean(DurableCalls.class);
      String line = caller + "-" + random.nextInt(LINES_PER_CALLER);
      String earlier = caller + "/" + Math.max(0, number - random.nextInt(4));
      store(app, line, caller + "/" + number, number, random);
      switch (random.nextInt(10)) {
        case 0, 1, 2 -> {
          if (calls.cancel(calls.idOf("event", earlier))) {
            cancelled.add(earlier);
          }
        }
        case 3, 4 -> calls.runNow(calls.idOf("event", earlier));
        case 5 -> calls.runNow(dead());
        case 6 -> calls.runDue();
        default -> {}
      }
    }
  }

  private static void store(
      ConfigurableApplicationContext app, String line, String call, int number, Random random) {
    int failures = Math.max(0, random.nextInt(8) - 3);
    Duration within = random.nextInt(6) == 0 ? Duration.ofMillis(30) : Duration.ofHours(1);
    app.getBean(TransactionTemplate.class)
        .executeWithoutResult(
            status -> {
              try {
                app.getBean(Events.class).deliver(line, call, number, failures, within);
                app.getBean(Events.class).deliver(line, call, number, failures, within);
              } catch (IOException notThrownToACaller) {
                throw new AssertionError(notThrownToACaller);
              }
            });
  }

  private static CallFilter dead() {
    return CallFilter.all().state(CallState.DEAD);
  }
}
