package dev.retry.durable.trial;

import static dev.retry.durable.trial.Child.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.durable.fixture.Db;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** It adds the trials that need only one database. */
@EnabledIfEnvironmentVariable(named = "RETRY_TEST_POSTGRES_URL", matches = ".+")
class PostgresNeighbourTrialsTest extends NeighbourTrials {

  private static final int MANY_LINES = Integer.getInteger("trial.manyLines", 3000);
  private static final int TIMED_CALLS = Integer.getInteger("trial.timedCalls", 500);
  private static final int FULL_HEAPS = Integer.getInteger("trial.fullHeaps", 1);

  @Override
  Db database() {
    return Db.postgres();
  }

  @Test
  void aTableThatFillsUpIsAnalyzedWithoutAutovacuum() throws IOException {
    start();
    db.jdbc.execute("alter table retry_calls set (autovacuum_enabled = off)");
    backlogs.analyze();
    assertThat(rowsByStatistics()).isZero();

    backlogs.add("held", null, "[]", 5000);

    until(() -> assertThat(rowsByStatistics()).isEqualTo(5000));
  }

  private int rowsByStatistics() {
    return db.jdbc.queryForObject(
        "select reltuples::int from pg_class where oid = 'retry_calls'::regclass", Integer.class);
  }

  @Test
  void manyLinesCostNeitherHeapNorTime() throws IOException {
    Child courier = start("retry.durable.poll-interval=1s", "retry.durable.recover-after=60s");
    microsPerCall(courier, TIMED_CALLS / 5); // This warms the JVM up.
    double small = microsPerCall(courier, TIMED_CALLS / 5);
    long heap = Long.parseLong(courier.ask("heap"));
    double large = microsPerCall(courier, MANY_LINES);
    long growth = Long.parseLong(courier.ask("heap")) - heap;
    report(
        "many lines",
        "%,d calls in %,d lines: %,.0f µs per call (%,.0f with %,d calls); the heap grew by %,d kB",
        MANY_LINES * 10,
        MANY_LINES,
        large,
        small,
        TIMED_CALLS * 2,
        growth / 1000);
    assertThat(growth).isLessThan(3_000_000);
    requireTarget("time per call", large, 2 * small);
  }

  private double microsPerCall(Child courier, int lines) throws IOException {
    courier.ask("override calls circuit-breaker open");
    until(() -> assertThat(db.count("retry_calls where picked")).isZero());
    db.jdbc.execute("truncate retry_calls");
    backlogs.addLines("count", lines, 10, false);
    backlogs.analyze();
    courier.ask("override calls circuit-breaker none");
    return Double.parseDouble(courier.ask("micros " + TIMED_CALLS));
  }

  @Test
  void pollingAndRecoveryGoOnAfterTheHeapWasFull() throws IOException {
    for (int run = 0; run < FULL_HEAPS; run++) {
      try (Child courier = start()) {
        db.insert("fill-heap", Db.row("[]"));
        courier.await("> freed");
        db.insert("other", Db.row("[0]"));
        db.insertLost("other", Db.row("[0]"));
        until(() -> assertThat(db.rows()).isZero());
      }
    }
    report(
        "full heap",
        "polling and recovery went on in %d of %d JVMs whose heap was full for 4 s",
        FULL_HEAPS,
        FULL_HEAPS);
  }
}
