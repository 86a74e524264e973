package dev.retry.durable.internal;

import dev.retry.internal.time.Durations;
import dev.retry.spring.config.Problems;
import dev.retry.spring.config.Settings;
import dev.retry.spring.config.Spelling;
import dev.retry.spring.observe.EndpointSection;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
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
    @DefaultValue List<String> carry)
    implements EndpointSection {

  public static final String PREFIX = "retry.durable";

  public enum InitializeSchema {
    /** Only in an H2 database inside this process. */
    EMBEDDED,
    /** In any database. */
    ALWAYS,
    /** A migration creates it. */
    NEVER
  }

  private static final List<String> KEYS =
      List.of(
          "enabled",
          "table",
          "initialize-schema",
          "threads",
          "poll-interval",
          "recover-after",
          "store-messages",
          "carry");

  @Override
  public String name() {
    return "durable";
  }

  @Override
  public Map<String, Object> values() {
    List<Object> values =
        List.of(
            enabled,
            table,
            initializeSchema,
            threads,
            pollInterval,
            recoverAfter,
            storeMessages,
            carry);
    Map<String, Object> shown = new LinkedHashMap<>();
    KEYS.forEach(key -> shown.put(key, Settings.shown(values.get(shown.size()))));
    return shown;
  }

  public static DurableProperties read(Environment environment) {
    var problems = new Problems();
    try {
      var strict =
          new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter());
      DurableProperties read =
          Binder.get(environment)
              .bindOrCreate(PREFIX, Bindable.of(DurableProperties.class), strict);
      read.check(environment.getProperty("db-scheduler.table-name", "scheduled_tasks"), problems);
      problems.throwIfAny();
      return read;
    } catch (BindException failure) {
      report(failure, problems);
      problems.throwIfAny();
      throw failure;
    }
  }

  private static void report(BindException failure, Problems problems) {
    if (failure.getCause() instanceof UnboundConfigurationPropertiesException unknown) {
      for (var property : unknown.getUnboundProperties()) {
        String name = property.getName().toString();
        problems.add(
            name + " is not a key.",
            Spelling.didYouMean(name.substring(PREFIX.length()), KEYS)
                + "The keys are "
                + String.join(", ", KEYS)
                + ".");
      }
    } else if (failure.getProperty() != null) {
      problems.add(
          failure.getName()
              + " is \""
              + failure.getProperty().getValue()
              + "\", which cannot be read.",
          "Write embedded, always or never for initialize-schema, a whole number for threads, and a time such as 30s.");
    }
  }

  private void check(String schedulersTable, Problems problems) {
    // It becomes part of every statement, and of the names of two indexes.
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
