package dev.retry.durable.running;

import static dev.retry.durable.fixture.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import com.zaxxer.hikari.HikariDataSource;
import dev.retry.durable.CallFilter;
import dev.retry.durable.CallState;
import dev.retry.durable.DurableCall;
import dev.retry.durable.fixture.Db;
import dev.retry.durable.fixture.Faults;
import dev.retry.durable.internal.run.Workers;
import dev.retry.durable.internal.turn.StallWarnings;
import dev.retry.spring.Retries;
import java.io.IOException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.client.HttpClientErrorException;

/** Holds, threads, connections and warnings, which are the same on every database. */
class TurnsTest extends WithHooks {

  private static final StallWarnings.Patience SHORT_PATIENCE =
      new StallWarnings.Patience(Duration.ofMillis(120), Duration.ofMillis(120));

  private static Exception tooManyRequests(int seconds) {
    var headers = new HttpHeaders();
    headers.add("Retry-After", "" + seconds);
    return HttpClientErrorException.create(
        HttpStatus.TOO_MANY_REQUESTS, "", headers, new byte[0], null);
  }

  @Test
  void oneKeysOpenCircuitOrPauseHoldsOnlyThatKey() {
    receiver.body =
        call -> {
          if (call.startsWith("down")) {
            throw new IOException();
          } else if (call.startsWith("throttled")) {
            throw tooManyRequests(3600);
          }
        };
    start(
        "retry.durable.threads=1",
        CALLS + "circuit-breaker=100%",
        CALLS + "circuit-window=2",
        CALLS + "circuit-open-for=1h",
        CALLS + "share-retry-after=true");
    inOneTransaction(
        () ->
            IntStream.range(0, 10)
                .forEach(
                    i -> Stream.of("down", "throttled", "up").forEach(key -> hooks.keyed(key, i))));
    eventually(() -> assertThat(db.rows()).isEqualTo(20));
    letAnotherCallPass();
    assertThat(receiver.started()).filteredOn(call -> call.startsWith("down")).hasSize(2);
    assertThat(receiver.started()).filteredOn(call -> call.startsWith("throttled")).hasSize(1);
    assertThat(calls.list(CallFilter.all().key("down"), null, 10))
        .extracting(DurableCall::reason)
        .containsOnly("the circuit is open");
    assertThat(calls.list(CallFilter.all().key("throttled"), null, 10))
        .extracting(DurableCall::reason)
        .contains("the server has asked for a pause");
  }

  @Test
  void namesThatShareAPlaceAreNotClaimedInVain() {
    var gate = new Semaphore(0);
    receiver.body = call -> gate.acquire();
    start(CALLS + "max-concurrent=1", "retry.durable.poll-interval=1h");
    inOneTransaction(
        () ->
            IntStream.range(0, 5)
                .forEach(
                    i -> {
                      hooks.keyed(null, i);
                      hooks.kept(i);
                    }));
    for (int i = 1; i <= 10; i++) {
      int started = i;
      eventually(() -> assertThat(receiver.started()).hasSize(started));
      assertThat(db.count("retry_calls where task_name = 'keyed' and version > 2")).isZero();
      gate.release();
    }
  }

  @Test
  void aStoredCallGetsThePlaceThatAWaitingCallerGivesUp() {
    start(CALLS + "max-concurrent=1", "retry.durable.poll-interval=1h");
    app.getBean(Retries.class)
        .get("calls")
        .run(
            () -> {
              hooks.keyed(null, 1);
              letAnotherCallPass();
              assertThat(inState(CallState.WAITING).get(0).reason()).contains("max-concurrent");
            });
    awaitStarted("other/0", "null/1");
  }

  @Test
  void firstAttemptsRunWhileTheRetriesOfTheirKeyAreHeld() {
    receiver.body =
        call -> {
          throw new IOException();
        };
    start(CALLS + "type=never");
    IntStream.range(0, 5).forEach(i -> hooks.keyed("a", i));
    eventually(
        () -> assertThat(db.count("retry_calls where consecutive_failures = 2")).isEqualTo(5));
    assertThat(receiver.started()).hasSize(5);
    assertThat(db.count("retry_calls where version = 4"))
        .as("a claim, a failure and a mark")
        .isEqualTo(5);
  }

  @Tag("slow")
  @Test
  void everyKeyGetsATurnWhenMoreKeysAreDueThanAreKeptInMemory() {
    start("retry.durable.threads=0");
    inOneTransaction(
        () ->
            IntStream.range(0, 5000)
                .forEach(key -> IntStream.of(1, 2, 3).forEach(i -> hooks.keyed("k" + key, i))));
    start();
    // So many calls can take a busy machine longer than the usual patience.
    Awaitility.await()
        .atMost(Duration.ofMinutes(3))
        .until(() -> receiver.started().size() >= 15_000);
    awaitNoRows();
    assertThat(receiver.started()).hasSize(15_000).doesNotHaveDuplicates();
    long keysInFirstHalf =
        receiver.started().stream()
            .limit(7500)
            .map(call -> call.substring(0, call.indexOf('/')))
            .distinct()
            .count();
    assertThat(keysInFirstHalf).as("in the order of rows it would be 2,500").isGreaterThan(4000);
  }

  @Test
  void transactionalAttemptsRunOnlyAsFarAsThePoolAllows() {
    var gate = new Semaphore(0);
    receiver.body = call -> gate.acquire(call.startsWith("other") ? 0 : 1);
    HikariDataSource pool = pool();
    pool.setMaximumPoolSize(5);
    startOn(pool, "retry.durable.threads=50", SHORT_PATIENCE);
    inOneTransaction(() -> IntStream.range(0, 10).forEach(i -> hooks.ordered("line " + i, 0)));
    eventually(
        () ->
            assertThat(warnings.all)
                .anyMatch(line -> line.contains("room for no more @Transactional")));
    letAnotherCallPass();
    assertThat(receiver.started()).hasSize(4);
    gate.release(10);
    awaitNoRows();
    eventually(() -> assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero());
  }

  @Test
  void aWarningNamesTheCallsThatTakeEveryThread() {
    receiver.body = call -> new CountDownLatch(1).await();
    start("retry.durable.threads=2", SHORT_PATIENCE);
    IntStream.of(1, 2).forEach(i -> hooks.keyed("hangs", i));
    eventually(() -> assertThat(receiver.started()).hasSize(2));
    hooks.other(1);
    eventually(
        () ->
            assertThat(warnings.all)
                .filteredOn(line -> line.contains("threads are busy"))
                .singleElement()
                .asString()
                .contains("all 2 threads", "2 of \"keyed\"", "max-concurrent", "attempt-timeout"));
  }

  @Test
  void aWarningNamesWhatHoldsCallsAndHeldCallsAreNoLag() {
    start(CALLS + "circuit-breaker=open", SHORT_PATIENCE);
    hooks.keyed("c\n1", 1);
    eventually(
        () ->
            assertThat(warnings.all)
                .filteredOn(line -> line.contains("have been held"))
                .singleElement()
                .asString()
                .contains(
                    "\"keyed\"",
                    "c\\u000a1",
                    "circuit-breaker is set to open",
                    "the strategy \"calls\""));
    assertThat(app.getBean(Workers.class).lag("keyed", Duration.ofHours(1))).isZero();
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void attemptsRunOnVirtualThreadsWhereTheApplicationUsesThem() {
    var thread = new CompletableFuture<String>();
    receiver.body = call -> thread.complete(Thread.currentThread().toString());
    start("spring.threads.virtual.enabled=true");
    hooks.other(1);
    assertThat(thread.join()).startsWith("VirtualThread").contains("retry-durable-");
  }

  @Test
  void healthIsDownWhilePollsFailAndTheLogSaysSo() {
    var faults = new Faults(pool());
    startOn(faults, "retry.durable.recover-after=200ms");
    Object indicator = app.getBean("durableCallsHealthIndicator");
    Method health = ReflectionUtils.findMethod(indicator.getClass().getInterfaces()[0], "health");
    Supplier<String> status = () -> ReflectionUtils.invokeMethod(health, indicator).toString();
    eventually(() -> assertThat(status.get()).startsWith("UP"));
    faults.down = true;
    eventually(() -> assertThat(status.get()).startsWith("DOWN").contains("No poll"));
    eventually(
        () ->
            assertThat(warnings.all)
                .anyMatch(line -> line.contains("has stopped running durable calls")));
    faults.down = false;
    eventually(() -> assertThat(status.get()).startsWith("UP"));
  }

  @Test
  void theHealthIndicatorCanBeSwitchedOff() {
    assertThat(
            start("management.health.durablecalls.enabled=false")
                .containsBean("durableCallsHealthIndicator"))
        .isFalse();
  }

  @Test
  void theSchedulerSaysNothingOfARowWhoseNameItDoesNotKnow() {
    var scheduler = (Logger) LoggerFactory.getLogger("com.github.kagkarlsson");
    scheduler.addAppender(warnings);
    try {
      start("retry.durable.recover-after=120ms");
      db.insert("elsewhere", Db.row("[]"));
      db.insertLost("elsewhere", Db.row("[]"));
      db.insertLost("other", Db.row("[1]"));
      awaitStarted("other/1");
      assertThat(warnings.all)
          .noneMatch(line -> line.contains("Failed to find") || line.contains("14d"));
    } finally {
      scheduler.detachAppender(warnings);
    }
  }
}
