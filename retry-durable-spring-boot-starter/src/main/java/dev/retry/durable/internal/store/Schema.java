package dev.retry.durable.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retry.durable.internal.DurableProperties;
import dev.retry.durable.internal.DurableProperties.InitializeSchema;
import dev.retry.spring.config.Logs;
import dev.retry.spring.config.Problems;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.core.io.ClassPathResource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Creates and upgrades the table, or makes sure that somebody has. */
public final class Schema {

  private static final String FIRST_COLUMNS =
      "task_instance, task_name, task_data, execution_time, picked, picked_by, last_success, last_failure, consecutive_failures, last_heartbeat, version";

  private static final String ADDED_COLUMNS =
      "call_key, line_key, line_position, line_head, deadline, keep_until";

  private static final String POSITIONS = "_positions";

  /** The table and its sequence, or else the start of an index's name, in the jar's scripts. */
  private static final Pattern NAMES = Pattern.compile("retry_calls(_positions|_)?");

  private final Database database;
  private final String configured;
  private final boolean initialize;
  private final CallTable table;

  /** Fails with a report if the table is missing and may not be created. */
  public Schema(Database database, DurableProperties properties) {
    this.database = database;
    this.configured = properties.table();
    this.initialize =
        properties.initializeSchema() == InitializeSchema.ALWAYS
            || (properties.initializeSchema() == InitializeSchema.EMBEDDED
                && database.isEmbedded());
    DataAccessException missing = provide(FIRST_COLUMNS, "schema", configured);
    if (missing != null) {
      var problems = new Problems();
      problems.add(
          "The table "
              + configured
              + " for durable calls is missing or cannot be read: "
              + missing.getMostSpecificCause().getMessage(),
          cure("schema"));
      problems.throwIfAny();
    }
    String name = qualified();
    this.table = new CallTable(database, name, name + POSITIONS, skipLocked(name));
    noticeUpgrade();
  }

  public CallTable table() {
    return table;
  }

  /** Looks whether somebody has upgraded the table since start-up, and returns whether it is. */
  public boolean noticeUpgrade() {
    if (!table.isUpgraded() && hasAddedColumns()) {
      table.markUpgraded();
    }
    return table.isUpgraded();
  }

  /** A query that names a missing column would put an error into the database's log. */
  private boolean hasAddedColumns() {
    String sql = "select * from " + table.name() + " where 1 = 0";
    String[] present =
        database.alone(jdbc -> jdbc.queryForRowSet(sql).getMetaData().getColumnNames());
    return List.of(String.join(" ", present).toLowerCase(Locale.ROOT).split(" ", -1))
        .containsAll(List.of(ADDED_COLUMNS.split(", ", -1)));
  }

  /**
   * Upgrades the table if {@code initialize-schema} allows it, or else adds a problem.
   *
   * @param users what needs the upgrade, such as "Mailer.remind (unique)"; empty if nothing does
   */
  public synchronized void requireUpgrade(List<String> users, Problems problems) {
    if (users.isEmpty() || noticeUpgrade()) {
      return;
    }
    DataAccessException missing = provide(ADDED_COLUMNS, "upgrade", table.name());
    if (missing == null) {
      table.markUpgraded();
      Logs.RETRY.info("The table " + configured + " for durable calls has been upgraded.");
    } else {
      problems.add(
          "The table "
              + configured
              + " for durable calls lacks the columns that are needed by "
              + String.join(", ", users)
              + (initialize
                  ? ", and its upgrade has failed: " + missing.getMostSpecificCause().getMessage()
                  : "."),
          cure("upgrade") + " The script only adds, so older instances can keep running.");
    }
  }

  private String cure(String script) {
    return database.script(script) == null
        ? "Adapt classpath:dev/retry/durable/" + script + "-h2.sql to your database, and run it."
        : "Run classpath:"
            + database.script(script)
            + " in a migration, or set retry.durable.initialize-schema=always.";
  }

  /** Runs a script if columns are missing and it may. Returns why they are still missing. */
  private @Nullable DataAccessException provide(String columns, String script, String name) {
    String query = "select " + columns + " from " + name + " where 1 = 0";
    DataAccessException missing = refusalOf(query);
    String path = database.script(script);
    if (missing == null || !initialize || path == null) {
      return missing;
    }
    try {
      run(path, name);
      return null;
    } catch (DataAccessException failure) {
      // Another instance may have been quicker.
      return refusalOf(query) == null ? null : failure;
    }
  }

  private @Nullable DataAccessException refusalOf(String query) {
    try {
      database.alone(jdbc -> jdbc.queryForList(query));
      return null;
    } catch (BadSqlGrammarException refusal) {
      return refusal;
    }
  }

  private void run(String path, String name) {
    String script;
    try {
      script = new ClassPathResource(path, Schema.class.getClassLoader()).getContentAsString(UTF_8);
    } catch (IOException notInTheJar) {
      throw new UncheckedIOException(notInTheJar);
    }
    String indexPrefix = configured.substring(configured.indexOf('.') + 1) + "_";
    String named =
        NAMES
            .matcher(script)
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        "_".equals(found.group(1))
                            ? indexPrefix
                            : name + Objects.requireNonNullElse(found.group(1), "")));
    // Given one statement, PostgreSQL makes everything or nothing. MySQL takes one at a time.
    for (String statement : database.isMySql() ? named.split(";\\s*") : new String[] {named}) {
      database.alone(jdbc -> jdbc.update(statement));
    }
  }

  /**
   * The table's name with its schema. A caller whose connection is set to a tenant's schema would
   * otherwise store its call in a table that nobody polls. A routing DataSource leads to other
   * databases, where that schema may not exist, and start-up warns of it.
   */
  private String qualified() {
    if (configured.contains(".")
        || DataSourceUnwrapper.unwrap(database.source(), AbstractRoutingDataSource.class) != null) {
      return configured;
    }
    String schema = database.alone(this::quotedSchema);
    return schema == null ? configured : schema + "." + configured;
  }

  private @Nullable String quotedSchema(JdbcTemplate jdbc) {
    if (database.isPostgres()) {
      // The table can be in any schema of the search_path, not only in the first.
      return jdbc.queryForObject(
          "select relnamespace::regnamespace::text from pg_class where oid = ?::text::regclass",
          String.class,
          configured);
    }
    if (!database.isMySql() && !database.isH2()) {
      return null;
    }
    String quote = database.isMySql() ? "`" : "\"";
    // Some XA drivers do not implement Connection.getSchema.
    String schema =
        jdbc.queryForObject(
            database.isMySql() ? "select database()" : "select current_schema", String.class);
    return schema == null ? null : quote + schema.replace(quote, quote + quote) + quote;
  }

  /** MySQL before 8.0, MariaDB before 10.6 and H2 before 2.2 can only wait for a lock. */
  private String skipLocked(String name) {
    String clause = " for update skip locked";
    return refusalOf("select version from " + name + " where 1 = 0" + clause) == null
        ? clause
        : " for update";
  }
}
