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
  private static final long REST_AFTER_ANALYZING = Duration.ofSeconds(10).toNanos();

  private final CallTable table;
  private long nextCheck = System.nanoTime();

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
      if (table.database().alone(this::analyzeIfOutgrown)) {
        nextCheck = System.nanoTime() + REST_AFTER_ANALYZING;
      }
    } catch (DataAccessException failure) {
      Logs.RETRY.debug("Cannot refresh the statistics of the table of durable calls.", failure);
    }
  }

  private boolean analyzeIfOutgrown(JdbcTemplate jdbc) {
    // Only the table's owner may analyze it. The order keeps the count on an index.
    boolean outgrown =
        !jdbc.queryForList(
                "select 1 from pg_class where oid = to_regclass(?) and pg_has_role(relowner, 'usage')"
                    + " and case when reltuples < %d then exists (select from %s order by execution_time offset %d) end"
                        .formatted(ENOUGH_ROWS, table.name(), 2 * ENOUGH_ROWS),
                table.name())
            .isEmpty();
    if (outgrown) {
      jdbc.execute("analyze (skip_locked) " + table.name());
    }
    return outgrown;
  }
}
