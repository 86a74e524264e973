package dev.retry.durable.internal.store;

import dev.retry.spring.config.Logs;
import java.time.Duration;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Tells PostgreSQL when a nearly empty table has filled up. Its connections keep the plans that
 * they made for a few rows, and those read the whole table for each claim. Without this, a sudden
 * backlog would delay all other calls until autovacuum came by, which takes up to a minute.
 *
 * <p>It is for one thread.
 */
public final class PlannerStatistics {

  /** With statistics for so many rows, PostgreSQL uses the indexes. */
  private static final int ENOUGH_ROWS = 1000;

  private static final long BETWEEN_CHECKS = Duration.ofMillis(500).toNanos();

  // The rest after analyzing doubles for as long as analyzing fails or does not help.
  private static final long FIRST_REST = Duration.ofSeconds(10).toNanos();
  private static final long LONGEST_REST = Duration.ofMinutes(10).toNanos();

  private final CallTable table;
  private long nextCheck = System.nanoTime();
  private long rest = FIRST_REST;

  public PlannerStatistics(CallTable table) {
    this.table = table;
  }

  /** Analyzes the table if it has outgrown its statistics. On other databases this does nothing. */
  public void refreshIfOutgrown() {
    if (!table.database().isPostgres() || System.nanoTime() - nextCheck < 0) {
      return;
    }
    nextCheck = System.nanoTime() + BETWEEN_CHECKS;
    try {
      if (!table.database().alone(this::analyzeIfOutgrown)) {
        rest = FIRST_REST;
      }
    } catch (DataAccessException failure) {
      Logs.RETRY.debug("Cannot refresh the statistics of the table of durable calls.", failure);
    }
  }

  private boolean analyzeIfOutgrown(JdbcTemplate jdbc) {
    if (!isOutgrown(jdbc)) {
      return false;
    }
    try {
      jdbc.execute("analyze (skip_locked) " + table.name());
      return true;
    } finally {
      nextCheck = System.nanoTime() + rest;
      rest = Math.min(2 * rest, LONGEST_REST);
    }
  }

  /** A view, or a table of another role, cannot be analyzed, so its rows are not even counted. */
  private boolean isOutgrown(JdbcTemplate jdbc) {
    return !jdbc.queryForList(
            "select 1 from pg_class where oid = to_regclass(?) and relkind <> 'v' and pg_has_role(relowner, 'usage')"
                + " and case when reltuples < %s then exists (select from %s order by execution_time offset %s) end"
                    .formatted(ENOUGH_ROWS, table.name(), 2 * ENOUGH_ROWS),
            table.name())
        .isEmpty();
  }
}
