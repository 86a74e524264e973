package dev.retry.durable.trial;

import static dev.retry.durable.trial.Child.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** Fair turns, holds, lines and a small pool, with real JVMs on any database. */
abstract class NeighbourTrials extends Trials {

  private static final int BAD_CALLS = Integer.getInteger("trial.badCalls", 300);
  private static final int PROBES = Integer.getInteger("trial.probes", 30);
  private static final int BACKLOG = Integer.getInteger("trial.backlog", 500);
  private static final int HOLD_SECONDS = Integer.getInteger("trial.holdSeconds", 1);
  private static final int LINES = Integer.getInteger("trial.lines", 20);
  private static final int LINE_LENGTH = Integer.getInteger("trial.lineLength", 15);
  private static final int INSTANCES = Integer.getInteger("trial.instances", 2);
  private static final int KILLS = Integer.getInteger("trial.lineKills", 1);
  private static final int LONG_MILLIS = Integer.getInteger("trial.longMillis", 200);

  private static final String DEFAULT_POLL = "retry.durable.poll-interval=1s";

  private record Latency(double median, double worst) {
    static Latency of(Child courier, String name, int probes) throws IOException {
      String[] millis = courier.ask("latency " + name + " " + probes).split(" ", -1);
      return new Latency(Double.parseDouble(millis[0]), Double.parseDouble(millis[1]));
    }
  }

  /** One JVM serves these three, as starting it takes longer than their short forms. */
  @Test
  void badCustomersHeldCallsAndABacklogDelayNobodyElse() throws IOException {
    Child courier = start(DEFAULT_POLL);
    backlogs.analyze(); // The worst case is a backlog in a table that is known to be empty.
    Latency.of(courier, "webhook", PROBES); // This warms the JVM up.
    assertAll(() -> badCustomers(courier), () -> heldCalls(courier), () -> backlog(courier));
  }

  private void badCustomers(Child courier) throws IOException {
    Latency alone = Latency.of(courier, "webhook", PROBES);
    for (String customer : List.of("hangs", "down", "throttled")) {
      backlogs.add("webhook", customer, "[\"" + customer + "\",0]", BAD_CALLS);
    }
    until(
        () ->
            assertThat(
                    db.jdbc.queryForList(
                        "select distinct call_key from retry_calls where version > 1"))
                .hasSize(3));
    Latency beside = Latency.of(courier, "webhook", PROBES);
    assertThat(db.count("retry_calls where call_key = 'throttled' and version > 1"))
        .as("requests to the customer that asks for 30 s")
        .isLessThanOrEqualTo(2);
    db.jdbc.update("delete from retry_calls");
    report(
        "bad customers",
        "3 of 200 with %,d calls each; the others' median %.1f ms (alone %.1f), 99th percentile %.1f ms (alone %.1f)",
        BAD_CALLS,
        beside.median(),
        alone.median(),
        beside.worst(),
        alone.worst());
    requireTarget("median", beside.median(), 2 * alone.median());
    requireTarget("99th percentile", beside.worst(), 2 * alone.worst());
  }

  private void heldCalls(Child courier) throws IOException {
    backlogs.analyze();
    Latency idle = Latency.of(courier, "other", PROBES);
    backlogs.add("held", null, "[]", BACKLOG / 2);
    // The time limit of these would be over after a minute of the hold, if held time counted.
    backlogs.add(
        "held", null, "[],\"attempts\":1,\"countingSince\":\"2020-01-01T00:00:00Z\"", BACKLOG / 2);
    db.jdbc.update("update retry_calls set consecutive_failures = 1 where length(task_data) > 80");
    Latency beside = Latency.of(courier, "other", HOLD_SECONDS * 90);
    until(
        () ->
            assertThat(db.count("retry_calls where consecutive_failures = 2"))
                .isEqualTo(BACKLOG / 2));
    long writes =
        db.jdbc.queryForObject(
            "select sum(version - 1) from retry_calls where task_name = 'held'", Long.class);
    courier.ask("override held circuit-breaker none");
    awaitNone("held");
    report(
        "held calls",
        "%,d calls, half of them retries, held for %d s: %,d writes; another name's median %.1f ms (idle %.1f), 99th percentile %.1f ms; then all ran",
        BACKLOG,
        HOLD_SECONDS,
        writes,
        beside.median(),
        idle.median(),
        beside.worst());
    assertThat(writes).isLessThanOrEqualTo(BACKLOG);
    requireTarget("median", beside.median(), Math.max(50, 2 * idle.median()));
    requireTarget("99th percentile", beside.worst(), Math.max(50, 2 * idle.worst()));
  }

  private void backlog(Child courier) throws IOException {
    courier.ask("override webhooks max-concurrent none");
    backlogs.add("webhook", "backlog", "[\"backlog\",0]", BACKLOG);
    until(
        () ->
            assertThat(db.count("retry_calls where last_heartbeat is not null")).isGreaterThan(2));
    int most = 0;
    for (int i = 0; i < 10; i++) {
      most =
          Math.max(
              most,
              Integer.parseInt(courier.ask("overtaken " + (i % 2 == 0 ? "other" : "webhook"))));
    }
    report(
        "backlog",
        "%,d calls on 4 threads; at most %d of them started before a call of another name or key",
        BACKLOG,
        most);
    // The claims that were under way cannot be taken back, and the other threads go on.
    assertThat(most).isLessThanOrEqualTo(8);
  }

  @Test
  void linesKeepTheirOrderThroughFailuresAndKills() throws IOException {
    var random = new Random(Long.getLong("trial.seed", 1));
    List<Child> cluster = new ArrayList<>(List.of(start()));
    while (cluster.size() < INSTANCES) {
      cluster.add(launch());
    }
    cluster.forEach(child -> child.await("> ready"));
    backlogs.addProgress(LINES);
    backlogs.addLines("step", LINES, LINE_LENGTH, true);
    int calls = LINES * LINE_LENGTH;
    int cutShort = 0;
    for (int kill = 0; kill < KILLS; kill++) {
      int moment = calls * kill / KILLS + 1 + random.nextInt(calls / KILLS / 2);
      until(() -> assertThat(sumOf("last_call")).isGreaterThanOrEqualTo(moment));
      Child victim = cluster.remove(random.nextInt(cluster.size()));
      victim.close();
      cutShort += db.count("retry_calls where picked_by like '" + victim.process.pid() + "@%'");
      if (kill + 1 < KILLS) {
        cluster.add(start());
      }
    }
    awaitNone("step");
    assertThat(sumOf("faults")).as("calls out of order, or repeated").isZero();
    assertThat(sumOf("last_call")).isEqualTo(calls);
    report(
        "lines",
        "%,d lines of %d calls, %d instances, %d kills, %d attempts cut short: each once and in order",
        LINES,
        LINE_LENGTH,
        INSTANCES,
        KILLS,
        cutShort);
  }

  private int sumOf(String column) {
    return db.jdbc.queryForObject("select sum(" + column + ") from progress", Integer.class);
  }

  @Test
  void fiftyThreadsOnAPoolOfTenMissNoHeartbeat() throws IOException {
    Child courier = start("retry.durable.threads=50", "retry.durable.recover-after=3s");
    var oldest = new AtomicLong();
    for (String name : List.of("long-transaction", "long-query")) {
      backlogs.add(name, null, "[" + LONG_MILLIS + "]", 60);
      until(
          () -> {
            long now = System.currentTimeMillis();
            db.jdbc.query(
                "select last_heartbeat from retry_calls where last_heartbeat is not null",
                row -> {
                  long beat =
                      row.getTimestamp(1, Calendar.getInstance(TimeZone.getTimeZone("UTC")))
                          .getTime();
                  oldest.accumulateAndGet(now - beat, Math::max);
                });
            assertThat(db.rows()).isZero();
          });
    }
    assertThat(courier.ask("starts")).isEqualTo("120");
    assertThat(oldest).as("the age of a heartbeat, against recover-after").hasValueLessThan(3000);
    report(
        "small pool",
        "120 calls that hold a connection for %,d ms, each run once; heartbeats every 500 ms, the oldest %,d ms",
        LONG_MILLIS,
        oldest.get());
    requireTarget("the oldest heartbeat", (double) oldest.get(), 1000);
  }
}
