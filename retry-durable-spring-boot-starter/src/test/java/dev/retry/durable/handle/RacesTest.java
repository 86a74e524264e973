package dev.retry.durable.handle;

import static dev.retry.durable.fixture.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.retry.durable.CallFilter;
import dev.retry.durable.CallState;
import dev.retry.durable.Durable;
import dev.retry.durable.DurableCalls;
import dev.retry.durable.fixture.Apps;
import dev.retry.durable.fixture.Db;
import dev.retry.durable.fixture.Faults;
import dev.retry.durable.fixture.Script;
import dev.retry.spring.Retryable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Three instances on one table. {@code -Dtrial.unique} and {@code -Dtrial.rounds} set the sizes.
 */
@Tag("slow")
class RacesTest {

  private final Script script = new Script();
  private final List<ConfigurableApplicationContext> instances = new ArrayList<>();
  private final List<HikariDataSource> pools = new ArrayList<>();
  private Db db;

  private void start(String database, Object... parts) {
    Assumptions.assumeTrue(System.getenv("RETRY_TEST_" + database + "_URL") != null);
    db = database.equals("POSTGRES") ? Db.postgres() : Db.mariaDb();
    for (int i = 0; i < 3; i++) {
      HikariDataSource pool = db.pool();
      pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
      pools.add(pool);
      Stream<Object> common =
          Stream.of(
              script,
              "retry.strategies.calls.budget=none",
              "retry.strategies.calls.max-attempts=50");
      instances.add(
          Apps.start(new Faults(pool), Stream.concat(common, Stream.of(parts)).toArray()));
    }
  }

  @AfterEach
  void stop() {
    instances.forEach(ConfigurableApplicationContext::close);
    pools.forEach(HikariDataSource::close);
    if (db != null) {
      db.close();
    }
  }

  private <T> T bean(int instance, Class<T> type) {
    return instances.get(instance % 3).getBean(type);
  }

  private static void together(int threads, IntConsumer work) throws Exception {
    ExecutorService executor = Executors.newFixedThreadPool(threads);
    try {
      for (Future<Object> done :
          executor.invokeAll(
              IntStream.range(0, threads)
                  .mapToObj(i -> Executors.callable(() -> work.accept(i)))
                  .toList())) {
        done.get();
      }
    } finally {
      executor.shutdownNow();
    }
  }

  private void awaitAllEnded() {
    Awaitility.await()
        .atMost(Duration.ofMinutes(3))
        .untilAsserted(
            () ->
                assertThat(bean(1, DurableCalls.class).list(CallFilter.all(), null, 100_000))
                    .filteredOn(call -> call.state() != CallState.DONE)
                    .isEmpty());
  }

  @ParameterizedTest
  @ValueSource(strings = {"POSTGRES", "MARIADB"})
  void theSameUniqueValuesFromThreeInstancesTakeEffectOnceAndNoCallersWriteIsLost(String database)
      throws Exception {
    int values = Integer.getInteger("trial.unique", 300);
    start(database, Jobs.class);
    together(
        3,
        instance -> {
          for (int i = 0; i < values; i++) {
            int value = i;
            JdbcTemplate jdbc = bean(instance, JdbcTemplate.class);
            bean(instance, TransactionTemplate.class)
                .executeWithoutResult(
                    status -> {
                      jdbc.update("insert into effects values ('before')");
                      bean(instance, Jobs.class).once(value);
                      jdbc.update("insert into effects values ('after')");
                    });
          }
        });
    awaitAllEnded();
    assertThat(db.count("effects where what in ('before', 'after')")).isEqualTo(6 * values);
    assertThat(db.count("effects where what like 'ran %'")).isEqualTo(values);
    assertThat(db.count("(select distinct what from effects where what like 'ran %') ran"))
        .isEqualTo(values);
  }

  /** Each storing of an id has a token of its own, so an effect shows which storing made it. */
  static class Contested {
    private final JdbcTemplate jdbc;

    Contested(JdbcTemplate jdbc) {
      this.jdbc = jdbc;
    }

    @Durable(value = "contested", unique = "#id", orderedBy = "#id % 2", keep = "20ms")
    @Retryable("calls")
    @Transactional
    public void run(int id, String token) {
      jdbc.update("insert into effects values (?)", token);
      LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(5_000_000));
      if (ThreadLocalRandom.current().nextInt(4) == 0) {
        throw new UncheckedIOException(new IOException("flaky"));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"POSTGRES", "MARIADB"})
  void aCancelOfAnUnfinishedCallLeavesNoEffectAndStrandsNoLine(String database) throws Exception {
    start(database, Contested.class, "retry.durable.recover-after=3s");
    Set<String> cancelled = ConcurrentHashMap.newKeySet();
    int rounds = Integer.getInteger("trial.rounds", 100);
    together(
        4,
        thread -> {
          var random = new Random(thread);
          for (int round = 0; round < rounds; round++) {
            int value = random.nextInt(8);
            DurableCalls calls = bean(thread, DurableCalls.class);
            String id = calls.idOf("contested", value);
            switch (random.nextInt(4)) {
              case 0 -> calls.runNow(id);
              case 1 -> cancelIfUnfinished(thread, id, cancelled);
              default -> bean(thread, Contested.class).run(value, "token-" + thread + "-" + round);
            }
            LockSupport.parkNanos(random.nextInt(20_000_000));
          }
        });
    awaitAllEnded();
    assertThat(cancelled).isNotEmpty();
    assertThat(db.effects())
        .isNotEmpty()
        .doesNotHaveDuplicates()
        .doesNotContainAnyElementsOf(cancelled);
  }

  /** Locks the row first, so that the test knows which storing it cancels, and in which state. */
  private void cancelIfUnfinished(int instance, String id, Set<String> cancelled) {
    DurableCalls calls = bean(instance, DurableCalls.class);
    try {
      bean(instance, TransactionTemplate.class)
          .execute(
              status ->
                  bean(instance, JdbcTemplate.class)
                      .queryForList(
                          "select version from retry_calls where task_name = 'contested' and task_instance = ? for update",
                          id)
                      .stream()
                      .findAny()
                      .flatMap(locked -> calls.find(id))
                      .filter(call -> call.state() != CallState.DONE && calls.cancel(id)))
          .ifPresent(call -> cancelled.add(call.arguments().replaceAll(".*\"(.*)\".*", "$1")));
    } catch (TransientDataAccessException deadlockOnTheTestsOwnLock) {
      // The cancel was rolled back, so it promises nothing.
    }
  }

  /** These calls are not kept, so a cancel that answers true has met an unfinished one. */
  @ParameterizedTest
  @ValueSource(strings = {"POSTGRES", "MARIADB"})
  void ofACancelAndTheAttemptsOwnCommitExactlyOneWins(String database) throws Exception {
    start(database, Jobs.class);
    Set<String> survivors = ConcurrentHashMap.newKeySet();
    int rounds = Integer.getInteger("trial.rounds", 100);
    together(
        3,
        thread -> {
          var random = new Random(thread);
          DurableCalls calls = bean(thread + 1, DurableCalls.class);
          for (int round = 0; round < rounds; round++) {
            String what = thread + "-" + round;
            bean(thread, Jobs.class).inLine("c-" + thread % 2, what);
            LockSupport.parkNanos(random.nextInt(30_000_000));
            if (round % 5 == 0 || !calls.cancel(calls.idOf("line", what))) {
              survivors.add(what);
            }
          }
        });
    awaitAllEnded();
    assertThat(db.effects()).containsExactlyInAnyOrderElementsOf(survivors);
  }

  @ParameterizedTest
  @ValueSource(strings = {"POSTGRES", "MARIADB"})
  void aFrozenInstanceCannotCommitACancelledCallAsTheOneThatTookItsIdAndStrandsNoLine(
      String database) {
    start(database, Jobs.class, "retry.durable.recover-after=2s");
    var thaw = new Semaphore(0);
    script.body = attempt -> thaw.acquireUninterruptibly(attempt == 1 ? 1 : 0);
    DurableCalls calls = bean(1, DurableCalls.class);
    try {
      instances.stream().skip(1).forEach(ConfigurableApplicationContext::stop);
      bean(0, Jobs.class).inLine("c-1", "a");
      eventually(() -> assertThat(script.attempts).hasSize(1));
      bean(0, Faults.class).down =
          true; // Its heartbeats stop, but the attempt keeps its connection.
      instances.stream().skip(1).forEach(ConfigurableApplicationContext::start);
      bean(1, Jobs.class).inLine("c-1", "b");
      assertThat(calls.cancel(calls.idOf("line", "a"))).isTrue();
      bean(2, Jobs.class).inLine("c-1", "a");
      awaitAllEnded();
    } finally {
      bean(0, Faults.class).down = false;
      thaw.release();
    }
    instances.forEach(ConfigurableApplicationContext::close);
    assertThat(script.attempts)
        .isEqualTo(Stream.of("a", "b", "a").map(what -> calls.idOf("line", what)).toList());
    assertThat(db.effects()).containsExactly("a", "b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"POSTGRES", "MARIADB"})
  void theAttemptOfACancelledCallCannotCommitAsTheRunningCallThatTookItsId(String database) {
    start(database, Jobs.class);
    var thaw = new Semaphore(0);
    script.body = attempt -> thaw.acquireUninterruptibly();
    DurableCalls calls = bean(1, DurableCalls.class);
    try {
      bean(0, Jobs.class).once("a");
      eventually(() -> assertThat(script.attempts).hasSize(1));
      assertThat(calls.cancel(calls.idOf("once", "a"))).isTrue();
      bean(2, Jobs.class).once("a");
      eventually(() -> assertThat(script.attempts).hasSize(2));
    } finally {
      thaw.release(100);
    }
    awaitAllEnded();
    instances.forEach(ConfigurableApplicationContext::close);
    assertThat(script.attempts).hasSize(2);
    assertThat(db.effects()).containsExactly("ran a");
  }
}
