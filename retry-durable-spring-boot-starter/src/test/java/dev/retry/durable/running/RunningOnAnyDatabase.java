package dev.retry.durable.running;

import static dev.retry.durable.fixture.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.DoNotRetryException;
import dev.retry.durable.CallFilter;
import dev.retry.durable.CallState;
import dev.retry.durable.Durable;
import dev.retry.durable.DurableCall;
import dev.retry.durable.fixture.Apps;
import dev.retry.durable.fixture.Calls;
import dev.retry.durable.fixture.Db;
import dev.retry.durable.fixture.Script;
import dev.retry.spring.RetrySettings;
import dev.retry.spring.Retryable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** Turns, holds, lines, deadlines and the table's upgrade, which depend on each database's SQL. */
abstract class RunningOnAnyDatabase extends WithHooks {

  private static final String ONE_THREAD = "retry.durable.threads=1";
  private static final String FORCED_OPEN = CALLS + "circuit-breaker=open";

  /** The part of the scripts' names that says which database they are for. */
  abstract String vendor();

  @Override
  abstract Db database();

  private int writesAfterStoring() {
    return db.jdbc.queryForObject("select sum(version - 1) from retry_calls", Integer.class);
  }

  @Test
  void anotherNameAndAnotherKeyGetTheNextFreeThreadsAheadOfABacklog() {
    var gate = new Semaphore(0);
    receiver.body = call -> gate.acquire();
    start(ONE_THREAD);
    inOneTransaction(() -> IntStream.range(0, 30).forEach(i -> hooks.keyed("busy", i)));
    eventually(() -> assertThat(receiver.started()).hasSize(1));
    hooks.keyed("quiet", 0);
    hooks.other(0);
    gate.release(100);
    awaitNoRows();
    assertThat(receiver.started().subList(1, 3)).containsExactly("other/0", "quiet/0");
  }

  @Test
  void keysOfAnyTextHaveLimitsOfTheirOwn() {
    List<String> keys =
        List.of("a", "A", "a ", "", "\0", "é😀", "#a", "x".repeat(5000), "x".repeat(5001));
    var gate = new Semaphore(0);
    receiver.body = call -> gate.acquire();
    start("retry.durable.threads=20", CALLS + "max-concurrent=1");
    inOneTransaction(
        () -> keys.forEach(key -> IntStream.of(1, 2).forEach(i -> hooks.keyed(key, i))));
    eventually(() -> assertThat(receiver.started()).hasSize(keys.size()));
    assertThat(receiver.started().stream().map(call -> call.substring(0, call.indexOf('/'))))
        .containsExactlyInAnyOrderElementsOf(keys);
    assertThat(writesAfterStoring())
        .as("only the running rows were touched")
        .isEqualTo(keys.size());
    gate.release(100);
    awaitNoRows();
  }

  @Test
  void heldFirstAttemptsAreNeverWrittenAndRunWhenTheHoldEnds() {
    start(FORCED_OPEN);
    inOneTransaction(() -> IntStream.range(0, 20).forEach(i -> hooks.keyed("c" + i % 3, i)));
    letAnotherCallPass();
    assertThat(writesAfterStoring()).isZero();
    assertThat(inState(CallState.WAITING))
        .extracting(DurableCall::reason)
        .containsOnly("circuit-breaker is set to open");
    app.getBean(RetrySettings.class).override("calls", "circuit-breaker", "none");
    awaitNoRows();
    assertThat(receiver.started()).hasSize(21).doesNotHaveDuplicates();
  }

  @Test
  void theTimeThatARetryIsHeldDoesNotCountAfterARestart() {
    start(FORCED_OPEN, CALLS + "give-up-after=1h");
    String failedIn2020 = ",\"attempts\":1,\"countingSince\":\"2020-01-01T00:00:00Z\"";
    db.insert("keyed", Db.row("[\"of the first release\",1]" + failedIn2020));
    db.jdbc.update("update retry_calls set consecutive_failures = 1");
    eventually(() -> assertThat(db.count("retry_calls where consecutive_failures = 2")).isOne());
    letAnotherCallPass();
    assertThat(writesAfterStoring()).isOne();
    app.close();
    start(CALLS + "give-up-after=1h");
    awaitNoRows();
    assertThat(receiver.started()).contains("of the first release/1");
  }

  @Test
  void linesRunInOrderAndOneAtATimeAcrossInstances() {
    var random = new Random(1);
    Set<String> running = ConcurrentHashMap.newKeySet();
    List<String> overlaps = new CopyOnWriteArrayList<>();
    receiver.body =
        call -> {
          String line = call.substring(0, 1);
          if (!running.add(line)) {
            overlaps.add(call);
          }
          LockSupport.parkNanos(1_000_000); // An overlap needs some time to show.
          running.remove(line);
          if (random.nextInt(5) == 0) {
            throw new IOException();
          }
        };
    List<Hooks> instances =
        Stream.generate(() -> start(CALLS + "max-attempts=100").getBean(Hooks.class))
            .limit(2)
            .toList();
    List<String> lines = List.of("a", "b", "c", "d");
    inOneTransaction(
        () -> lines.forEach(line -> IntStream.range(0, 5).forEach(i -> hooks.ordered(line, i))));
    IntStream.range(5, 10)
        .forEach(i -> lines.forEach(line -> instances.get(i % 2).ordered(line, i)));
    awaitNoRows();
    assertThat(overlaps).isEmpty();
    assertThat(db.effects()).hasSize(40).doesNotHaveDuplicates();
    for (String line : lines) {
      assertThat(receiver.started().stream().filter(call -> call.startsWith(line))).isSorted();
    }
  }

  @Test
  void aCallOfAnOlderTransactionWaitsForTheRunningCallOfItsLine() {
    var gate = new Semaphore(0);
    receiver.body = call -> gate.acquire();
    start();
    inOneTransaction(
        () -> {
          hooks.ordered("a", 1);
          CompletableFuture.runAsync(() -> hooks.ordered("a", 2), task -> new Thread(task).start())
              .join();
          awaitStarted("a/2");
        });
    receiver.body = call -> {};
    letAnotherCallPass();
    assertThat(receiver.started()).doesNotContain("a/1");
    gate.release();
    awaitStarted("a/2", "other/0", "a/1");
  }

  @Test
  void aCancelledCallIsInterruptedAndKeepsItsLineWaitingUntilItsAttemptEnds() {
    var interrupted = new CountDownLatch(1);
    var gate = new Semaphore(0);
    receiver.body =
        call -> {
          if (call.equals("a/1")) {
            assertThatThrownBy(() -> new CountDownLatch(1).await())
                .isInstanceOf(InterruptedException.class);
            interrupted.countDown();
            awaitStubbornly(gate);
          }
        };
    start();
    hooks.ordered("a", 1);
    awaitStarted("a/1");
    String id = inState(CallState.RUNNING).get(0).id();
    assertThat(calls.cancel(id)).isTrue();
    hooks.ordered("a", 2);
    eventually(() -> assertThat(interrupted.getCount()).isZero());
    letAnotherCallPass();
    assertThat(calls.find(id)).isEmpty();
    assertThat(calls.list(CallFilter.all(), null, 10))
        .extracting(DurableCall::state)
        .containsExactly(CallState.WAITING);
    assertThat(receiver.started()).doesNotContain("a/2");
    gate.release();
    awaitNoRows();
    assertThat(db.effects()).containsExactly("a/2");
  }

  @Test
  void aLineGoesOnWhenItsHeadVanishesWithoutAWord() {
    start("retry.durable.threads=0");
    inOneTransaction(() -> IntStream.range(0, 3).forEach(i -> hooks.ordered("a", i)));
    eventually(() -> assertThat(db.count("retry_calls where line_head is not null")).isOne());
    // This is what an instance leaves that dies right after the head's commit.
    db.jdbc.update("delete from retry_calls where line_head is not null");
    start();
    awaitStarted("a/1", "a/2");
  }

  @Test
  void aDeadLetterLetsItsLineGoOnAndIsRedrivenToItsEnd() {
    receiver.body =
        call -> {
          throw new DoNotRetryException("no");
        };
    start("retry.durable.threads=0");
    IntStream.range(0, 3).forEach(i -> hooks.ordered("a", i));
    assertThat(calls.runDue()).isOne();
    receiver.body = call -> {};
    assertThat(calls.runNow(inState(CallState.DEAD).get(0).id())).isTrue();
    assertThat(List.of(calls.runDue(), calls.runDue(), calls.runDue(), calls.runDue()))
        .containsExactly(1, 1, 1, 0);
    assertThat(receiver.started()).containsExactly("a/0", "a/1", "a/2", "a/0");
  }

  @Test
  void aDeadlineEndsACallThatIsHeldOrBehindOthers() {
    start(FORCED_OPEN);
    hooks.urgent("held", 1, Duration.ofMillis(50));
    hooks.urgent("behind", 1, Duration.ofDays(1));
    hooks.urgent("behind", 2, Duration.ofMillis(50));
    hooks.urgent("behind", 3, Duration.ofDays(1));
    eventually(
        () -> assertThat(receiver.fallbacks).containsExactlyInAnyOrder("held/1", "behind/2"));
    assertThat(receiver.started()).isEmpty();
    app.getBean(RetrySettings.class).override("calls", "circuit-breaker", "none");
    awaitStarted("behind/1", "behind/3");
  }

  @Test
  void aFinishedCallIsPurgedWhenItsKeepIsOver() {
    start("keep=1h");
    hooks.kept(1);
    eventually(() -> assertThat(inState(CallState.DONE)).hasSize(1));
    start("keep=30ms");
    IntStream.range(2, 12).forEach(hooks::kept);
    eventually(() -> assertThat(receiver.started()).hasSize(11));
    eventually(() -> assertThat(db.rows()).isOne());
    assertThat(calls.find(calls.idOf("kept", 1)).orElseThrow().history()).hasSize(1);
  }

  @Test
  void anAttemptThatLostItsRowDoesNotEndALaterCallWithTheSameId() {
    var gate = new Semaphore(0);
    receiver.body = call -> awaitStubbornly(gate);
    var frozen = start(ONE_THREAD);
    hooks.kept(1);
    awaitStarted("kept/1");
    start("retry.durable.threads=0");
    calls.cancel(calls.idOf("kept", 1));
    hooks.kept(1);
    db.jdbc.update(
        "update retry_calls set version = version + 1, execution_time = '8000-01-01 00:00:00'");
    gate.release();
    frozen.close();
    assertThat(inState(CallState.WAITING)).hasSize(1);
  }

  @Test
  void aLockedRowDelaysNeitherAClaimNorAnotherRowsHeartbeat() throws SQLException {
    var gate = new Semaphore(0);
    receiver.body = call -> gate.acquire();
    start(
        "retry.durable.recover-after=300ms", "retry.durable.threads=3", CALLS + "max-concurrent=1");
    hooks.keyed("a", 1);
    hooks.keyed("b", 1);
    eventually(() -> assertThat(receiver.started()).hasSize(2));
    hooks.keyed("b", 2);
    String ofB = "select task_instance from retry_calls where call_key = 'b'";
    List<String> ids = db.jdbc.queryForList(ofB, String.class);
    try (Connection locker = pool().getConnection();
        var lock =
            locker.prepareStatement(
                "select 1 from retry_calls where task_name = 'keyed' and task_instance = ? for update")) {
      locker.setAutoCommit(false);
      for (String id : ids) {
        lock.setString(1, id);
        lock.executeQuery().close();
      }
      Set<Object> beats = new HashSet<>();
      eventually(
          () -> {
            beats.add(
                db.jdbc.queryForObject(
                    "select last_heartbeat from retry_calls where call_key = 'a'", String.class));
            assertThat(beats).hasSizeGreaterThan(7);
          });
      hooks.keyed("c", 1);
      eventually(() -> assertThat(receiver.started()).contains("c/1"));
      locker.rollback();
    }
    gate.release(10);
    awaitNoRows();
    assertThat(receiver.started()).containsExactlyInAnyOrder("a/1", "b/1", "b/2", "c/1");
  }

  @Test
  void anAttemptWhoseRowIsTakenIsInterruptedAtItsNextHeartbeat() {
    var interrupted = new CountDownLatch(1);
    receiver.body =
        call -> {
          assertThatThrownBy(() -> new CountDownLatch(1).await())
              .isInstanceOf(InterruptedException.class);
          interrupted.countDown();
        };
    var running = start("retry.durable.recover-after=300ms");
    hooks.ordered("a", 1);
    awaitStarted("a/1");
    db.jdbc.update(
        "update retry_calls set version = version + 1, picked = false, execution_time = '8000-01-01 00:00:00'");
    eventually(() -> assertThat(interrupted.getCount()).isZero());
    running.close();
    assertThat(db.effects()).isEmpty();
    assertThat(db.rows()).isOne();
  }

  @Test
  void aStageThatAnotherToolHasWrittenStrandsNoRow() {
    start("retry.durable.threads=0");
    hooks.other(1);
    db.jdbc.update("update retry_calls set consecutive_failures = 0");
    start();
    awaitStarted("other/1");
  }

  private void createReleasedTable() {
    new ResourceDatabasePopulator(
            new ClassPathResource("released-table/schema-" + vendor() + ".sql"))
        .execute(db.jdbc.getDataSource());
  }

  @Test
  void theReleasedTableServesMethodsThatNeedNoMoreAndIsLeftAsItIs() {
    createReleasedTable();
    var script = new Script();
    script.fail(1);
    try (var plain = Apps.start(pool(), script, Calls.class)) {
      plain.getBean(Calls.class).write("a");
      awaitNoRows();
    }
    assertThat(db.effects()).containsExactly("a");
    assertThat(db.jdbc.queryForRowSet("select * from retry_calls").getMetaData().getColumnCount())
        .isEqualTo(11);
  }

  @Test
  void anInstanceThatStartedBeforeTheUpgradeKeepsTheOrderOfLinesAfterIt() {
    createReleasedTable();
    var script = new Script();
    try (var earlier = Apps.start(pool(), script, BeforeTheUpgrade.class)) {
      assertThatThrownBy(() -> start("retry.durable.initialize-schema=never"))
          .hasStackTraceContaining("classpath:dev/retry/durable/upgrade-" + vendor() + ".sql");
      start("retry.durable.threads=0");
      inOneTransaction(() -> IntStream.range(0, 5).forEach(i -> hooks.ordered("a", i)));
      awaitNoRows();
      assertThat(earlier.getBean(BeforeTheUpgrade.class).seen()).containsExactly(0, 1, 2, 3, 4);
    }
  }

  static class BeforeTheUpgrade {
    private final List<Integer> seen = new CopyOnWriteArrayList<>();

    @Durable("ordered")
    @Retryable("calls")
    public void ordered(String customer, int number) {
      seen.add(number);
    }

    public List<Integer> seen() {
      return seen;
    }
  }

  @Test
  void anUpgradedTableHasTheColumnsAndIndexesOfAFreshOne() throws SQLException {
    createReleasedTable();
    start("retry.durable.threads=0");
    start("retry.durable.threads=0", "retry.durable.table=fresh_calls");
    assertThat(layoutOf("retry_calls")).hasSizeGreaterThan(30).isEqualTo(layoutOf("fresh_calls"));
  }

  private Set<String> layoutOf(String table) throws SQLException {
    Set<String> layout = new TreeSet<>();
    try (Connection connection = pool().getConnection()) {
      var meta = connection.getMetaData();
      String name = meta.storesUpperCaseIdentifiers() ? table.toUpperCase(Locale.ROOT) : table;
      try (var columns =
              meta.getColumns(connection.getCatalog(), connection.getSchema(), name, null);
          var indexes =
              meta.getIndexInfo(
                  connection.getCatalog(), connection.getSchema(), name, false, true)) {
        while (columns.next()) {
          layout.add(
              columns.getString("COLUMN_NAME")
                  + " "
                  + columns.getString("TYPE_NAME")
                  + " "
                  + columns.getString("IS_NULLABLE"));
        }
        while (indexes.next()) {
          String index =
              indexes.getString("INDEX_NAME").replaceAll("(?i)^" + table + "|KEY_\\w+$", "");
          layout.add(
              index
                  + " "
                  + indexes.getBoolean("NON_UNIQUE")
                  + " "
                  + indexes.getInt("ORDINAL_POSITION")
                  + " "
                  + indexes.getString("COLUMN_NAME"));
        }
      }
    }
    return layout;
  }

  @Test
  void aCallerInATenantsSchemaStoresItsCallInTheTableThatIsPolled() {
    start();
    String tenant = "tenant_" + UUID.randomUUID().toString().replace("-", "");
    db.jdbc.execute("create schema " + tenant);
    try {
      db.jdbc.execute("create table " + tenant + ".retry_calls as select * from retry_calls");
      inOneTransaction(
          () -> {
            app.getBean(JdbcTemplate.class)
                .execute(
                    switch (vendor()) {
                      case "postgresql" -> "set search_path = " + tenant;
                      case "mysql" -> "use " + tenant;
                      default -> "set schema " + tenant;
                    });
            hooks.urgent("a", 1, Duration.ofDays(1));
          });
      awaitStarted("a/1");
      assertThat(db.count(tenant + ".retry_calls")).isZero();
    } finally {
      db.jdbc.execute("drop schema " + tenant + (vendor().equals("mysql") ? "" : " cascade"));
    }
  }
}
