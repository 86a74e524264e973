package dev.retry.durable.internal;

import dev.retry.internal.time.Durations;
import dev.retry.spring.config.Problems;
import dev.retry.spring.config.read.ModuleSettings;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.env.Environment;

/**
 * The keys under {@code retry.durable}.
 *
 * @param enabled Whether calls are stored and run. With false, no DataSource is needed and a
 *     durable method throws when it is called, which suits the training runs of CDS and AOT.
 * @param table The table of stored calls. It is never shared with the application's own
 *     db-scheduler.
 * @param initializeSchema When to create the table if it is missing.
 * @param threads How many stored calls this instance runs at once. With 0 it only stores them.
 * @param pollInterval How often to look for calls that are due.
 * @param recoverAfter How long an attempt may go without a heartbeat before it counts as dead.
 * @param storeMessages Whether a dead letter's stack trace has the exceptions' messages, which may
 *     quote personal data.
 * @param carry The keys of thread-local accessors or of the MDC whose values are stored with a call
 *     and are present in its attempts.
 */
@ConfigurationProperties(DurableProperties.PREFIX)
public record DurableProperties(
    @DefaultValue("true") boolean enabled,
    @DefaultValue("retry_calls") String table,
    @DefaultValue("embedded") InitializeSchema initializeSchema,
    @DefaultValue("4") int threads,
    @DefaultValue("1s") Duration pollInterval,
    @DefaultValue("60s") Duration recoverAfter,
    @DefaultValue("false") boolean storeMessages,
    @DefaultValue List<String> carry) {

  public static final String PREFIX = "retry.durable";

  public enum InitializeSchema {
    /** Only in an H2 database inside this process. */
    EMBEDDED,
    /** In any database. */
    ALWAYS,
    /** A migration creates it. */
    NEVER
  }

  /** Fails with a report if a key is unknown or has a bad value. */
  public static DurableProperties read(Environment environment) {
    var problems = new Problems();
    var read = ModuleSettings.read(environment, "durable", DurableProperties.class, problems);
    read.check(environment.getProperty("db-scheduler.table-name", "scheduled_tasks"), problems);
    problems.throwIfAny();
    return read;
  }

  private void check(String schedulersTable, Problems problems) {
    // The name becomes part of every statement, and of the indexes' names.
    if (!table.matches("([A-Za-z_]\\w*\\.)?[A-Za-z_]\\w{0,49}")) {
      problems.add(
          PREFIX + ".table is \"" + table + "\", which is not a plain name.",
          "Use up to 50 letters, digits and underscores, after a schema and a dot if you need one.");
    } else if (table.equalsIgnoreCase(schedulersTable)) {
      problems.add(
          PREFIX
              + ".table is \""
              + table
              + "\", the table of db-scheduler, which deletes rows that it does not know.",
          "Give stored calls a table of their own.");
    }
    if (threads < 0 || threads > 10_000) {
      problems.add(
          PREFIX + ".threads is " + threads + ".", "Write 1 to 10000, or 0 to only store calls.");
    }
    checkTime("poll-interval", pollInterval, 1, problems);
    checkTime("recover-after", recoverAfter, 100, problems);
  }

  private static void checkTime(String key, Duration time, int leastMillis, Problems problems) {
    if (time.compareTo(Duration.ofMillis(leastMillis)) < 0
        || time.compareTo(Duration.ofDays(365)) > 0) {
      problems.add(
          PREFIX + "." + key + " is " + Durations.text(time) + ".",
          "Write a time from " + leastMillis + "ms to 365d. A bare number is milliseconds.");
    }
  }
}
