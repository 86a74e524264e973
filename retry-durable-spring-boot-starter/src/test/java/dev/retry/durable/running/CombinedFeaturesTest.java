package dev.retry.durable.running;

import static dev.retry.durable.fixture.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.durable.CallState;
import dev.retry.durable.DurableCalls;
import dev.retry.durable.fixture.Apps;
import dev.retry.durable.fixture.Db;
import dev.retry.durable.internal.turn.StallWarnings;
import dev.retry.spring.Retries;
import dev.retry.spring.RetrySettings;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.transaction.annotation.Transactional;

/** Rules that each feature keeps alone, and must also keep beside another. */
class CombinedFeaturesTest extends WithHooks {

  @Test
  void anInterruptedAttemptOfRunDueDoesNotRollItsCallerBack() {
    receiver.body = call -> new CountDownLatch(1).await();
    start("retry.durable.threads=0", CALLS + "attempt-timeout=20ms", Caller.class);
    hooks.keyed("a", 1);

    assertThat(app.getBean(Caller.class).writeAndRunDue(calls, app.getBean(JdbcTemplate.class)))
        .isOne();

    assertThat(db.effects()).containsExactly("the caller's");
  }

  static class Caller {
    @Transactional
    public int writeAndRunDue(DurableCalls calls, JdbcTemplate jdbc) {
      jdbc.update("insert into effects values (?)", "the caller's");
      return calls.runDue();
    }
  }

  @Test
  void retriesAndFirstAttemptsTakeTurnsForOnePlace() {
    start("retry.durable.threads=0");
    for (int i = 0; i < 15; i++) {
      db.insert("keyed", Db.row("[\"retry\",0],\"attempts\":1"));
    }
    db.jdbc.update("update retry_calls set consecutive_failures = 2");
    IntStream.range(0, 15).forEach(i -> hooks.keyed(null, 0));
    start(CALLS + "max-concurrent=1", "retry.durable.poll-interval=1h");
    awaitNoRows();

    for (int i = 1; i < 30; i++) {
      assertThat(receiver.started().get(i))
          .as("call %d of %s", i, receiver.started())
          .isNotEqualTo(receiver.started().get(i - 1));
    }
  }

  @Test
  void noPlaceIsKeptOnceTheLastStoredCallHasEnded() {
    var gate = new Semaphore(0);
    receiver.body = call -> gate.acquire(call.startsWith("other") ? 0 : 1);
    start(CALLS + "max-concurrent=1", CALLS + "max-queue-time=1ms");
    hooks.keyed(null, 1);
    awaitStarted("null/1");
    letAnotherCallPass();
    gate.release();
    awaitNoRows();
    letAnotherCallPass();

    assertThat(app.getBean(Retries.class).get("calls").call(() -> "placed")).isEqualTo("placed");
  }

  @Test
  void heldTimeDoesNotCountForARetryThatTheFirstReleaseWrote() {
    start(CALLS + "give-up-after=1h");
    RetrySettings settings = app.getBean(RetrySettings.class);
    settings.override("calls", "circuit-breaker", "open");
    db.insert(
        "keyed", Db.row("[\"old\",1],\"attempts\":1,\"countingSince\":\"2020-01-01T00:00:00Z\""));
    // The poll that finds the second row has found the first.
    db.insert("other", Db.row("[1]"));
    awaitStarted("other/1");
    letAnotherCallPass();

    settings.reset("calls");

    eventually(() -> assertThat(receiver.started()).contains("old/1"));
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "RETRY_TEST_MARIADB_URL", matches = ".+")
  @Tag("slow")
  void joiningALineOnMariaDbLeavesTheCallersLastInsertId() {
    try (Db mariaDb = Db.mariaDb();
        var pool = mariaDb.pool();
        var instance = startOn(pool, "retry.durable.threads=0")) {
      JdbcTemplate jdbc = instance.getBean(JdbcTemplate.class);
      jdbc.execute("create table orders (id int auto_increment primary key) auto_increment = 4711");

      inOneTransaction(
          () -> {
            jdbc.update("insert into orders values (null)");
            hooks.ordered("a", 1);
            assertThat(jdbc.queryForObject("select last_insert_id()", Long.class)).isEqualTo(4711);
          });
    }
  }

  @Test
  void aCancelOnAnInstanceThatStartedBeforeTheUpgradeKeepsTheLineWaiting() {
    new ResourceDatabasePopulator(new ClassPathResource("released-table/schema-h2.sql"))
        .execute(pool());
    var gate = new Semaphore(0);
    receiver.body = call -> gate.acquireUninterruptibly(call.equals("a/1") ? 1 : 0);
    try (var earlier = Apps.start(pool())) {
      start();
      hooks.ordered("a", 1);
      awaitStarted("a/1");

      earlier.getBean(DurableCalls.class).cancel(inState(CallState.RUNNING).get(0).id());

      assertThat(db.count("retry_calls where line_head is not null")).isOne();
      hooks.ordered("a", 2);
      gate.release();
      awaitNoRows();
      assertThat(db.effects()).containsExactly("a/2");
    }
  }

  @Tag("slow")
  @Test
  void callsThatEachQueueBrieflyForAPlaceAreNotWarnedOfAsHeld() {
    var gate = new Semaphore(0);
    receiver.body = call -> gate.acquire();
    var patience = new StallWarnings.Patience(Duration.ofMillis(120), Duration.ofSeconds(2));
    start(CALLS + "max-concurrent=1", patience);
    hooks.keyed("a", 0);
    hooks.keyed("a", 1);

    // One call runs and at least one waits all the time, and none waits for long.
    Instant end = Instant.now().plus(patience.forHolds()).plusMillis(500);
    for (int call = 2; Instant.now().isBefore(end); call++) {
      hooks.keyed("a", call);
      gate.release();
      int started = call;
      eventually(() -> assertThat(receiver.started()).hasSize(started));
    }

    assertThat(warnings.all).noneMatch(line -> line.contains("have been held"));
  }
}
