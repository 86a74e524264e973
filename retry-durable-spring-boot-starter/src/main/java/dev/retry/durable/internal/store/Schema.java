package dev.retry.durable.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retry.durable.internal.DurableProperties;
import dev.retry.durable.internal.DurableProperties.InitializeSchema;
import dev.retry.spring.config.Problems;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.BadSqlGrammarException;

/** Creates the table, or makes sure that somebody has. */
public final class Schema {

  private static final String COLUMNS =
      "task_instance, task_name, task_data, execution_time, picked, picked_by, last_success, last_failure, consecutive_failures, last_heartbeat, version";

  private Schema() {}

  public static void require(Database database, DurableProperties properties) {
    String table = properties.table();
    DataAccessException missing = probe(database, table);
    boolean create =
        properties.initializeSchema() == InitializeSchema.ALWAYS
            || (properties.initializeSchema() == InitializeSchema.EMBEDDED
                && database.isEmbedded());
    if (missing != null && create && database.ddl() != null) {
      try {
        create(database, database.ddl(), table);
        return;
      } catch (DataAccessException failure) {
        // Another instance may have been quicker.
        missing = probe(database, table) == null ? null : failure;
      }
    }
    if (missing != null) {
      var problems = new Problems();
      problems.add(
          "The table "
              + table
              + " for durable calls is missing or cannot be read: "
              + missing.getMostSpecificCause().getMessage(),
          database.ddl() == null
              ? "Adapt classpath:dev/retry/durable/schema-postgresql.sql to your database, and run it."
              : "Run classpath:"
                  + database.ddl()
                  + " in a migration, or set retry.durable.initialize-schema=always.");
      problems.throwIfAny();
    }
  }

  private static @Nullable DataAccessException probe(Database database, String table) {
    try {
      database.alone(
          jdbc -> jdbc.queryForList("select " + COLUMNS + " from " + table + " where 1 = 0"));
      return null;
    } catch (BadSqlGrammarException missing) {
      return missing;
    }
  }

  private static void create(Database database, String ddl, String table) {
    String script;
    try {
      script = new ClassPathResource(ddl, Schema.class.getClassLoader()).getContentAsString(UTF_8);
    } catch (IOException notInTheJar) {
      throw new UncheckedIOException(notInTheJar);
    }
    String unqualified = table.substring(table.indexOf('.') + 1);
    // As one statement, PostgreSQL makes the table and its indexes together or not at all.
    String named =
        Pattern.compile("retry_calls(_?)")
            .matcher(script)
            .replaceAll(found -> found.group(1).isEmpty() ? table : unqualified + "_");
    database.alone(jdbc -> jdbc.update(named));
  }
}
