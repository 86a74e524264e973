package dev.retry.durable.internal.store;

import com.github.kagkarlsson.scheduler.jdbc.AutodetectJdbcCustomization;
import com.github.kagkarlsson.scheduler.jdbc.DefaultJdbcCustomization;
import com.github.kagkarlsson.scheduler.jdbc.JdbcCustomization;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/** The application's database: what kind it is, and a way to it that passes no transaction. */
public final class Database {

  private static final String ABORTED = "25P02";

  private final DataSource source;
  private final @Nullable String kind;
  private final String url;
  private final int isolation;
  private final JdbcCustomization dialect;

  public Database(DataSource bean) {
    SchedulerVersion.require(Database.class.getClassLoader());
    // Through a transaction-aware proxy, our own commits would end the caller's transaction.
    this.source =
        bean instanceof TransactionAwareDataSourceProxy proxy
            ? Objects.requireNonNull(proxy.getTargetDataSource())
            : bean;
    try (Connection connection = connect()) {
      this.kind =
          switch (connection.getMetaData().getDatabaseProductName()) {
            case "H2" -> "h2";
            case "PostgreSQL" -> "postgresql";
            case "MySQL", "MariaDB" -> "mysql";
            default -> null;
          };
      this.url = String.valueOf(connection.getMetaData().getURL());
      this.isolation = connection.getTransactionIsolation();
    } catch (SQLException failure) {
      throw failed(failure);
    }
    // MySQL's columns have no zone, so they hold UTC. For H2, db-scheduler's detection only logs
    // a warning and then takes the default.
    this.dialect =
        isH2()
            ? new DefaultJdbcCustomization(false)
            : new AutodetectJdbcCustomization(source, "mysql".equals(kind));
  }

  public DataSource source() {
    return source;
  }

  public JdbcCustomization dialect() {
    return dialect;
  }

  /** The place of "schema" or "upgrade" on the class path, if the jar has it for this database. */
  @Nullable String script(String name) {
    return kind == null ? null : "dev/retry/durable/" + name + "-" + kind + ".sql";
  }

  public boolean isPostgres() {
    return "postgresql".equals(kind);
  }

  /** MariaDB counts as MySQL. */
  public boolean isMySql() {
    return "mysql".equals(kind);
  }

  public boolean isH2() {
    return "h2".equals(kind);
  }

  boolean isEmbedded() {
    return isH2() && !url.matches("jdbc:h2:(tcp|ssl):.*");
  }

  public boolean isInMemory() {
    return url.startsWith("jdbc:h2:mem:");
  }

  /**
   * Whether a transaction would not see a heartbeat that changes its row, and so fail to delete it.
   *
   * @param level that of the transaction; null or negative for the connections' own
   */
  public boolean isAboveReadCommitted(@Nullable Integer level) {
    return (level == null || level < 0 ? isolation : level) > Connection.TRANSACTION_READ_COMMITTED;
  }

  /** Works on a connection of its own and commits, also where the pool has auto-commit off. */
  public <T extends @Nullable Object> T alone(Function<JdbcTemplate, T> work) {
    return alone(null, work);
  }

  /**
   * Works on the given connection and commits. The connection must be in no transaction. If it is
   * null, or its owner has given it back, this takes one from the pool.
   */
  public <T extends @Nullable Object> T alone(
      @Nullable Connection idle, Function<JdbcTemplate, T> work) {
    try {
      if (idle != null && !idle.isClosed()) {
        return commitOnUsed(idle, work);
      }
      try (Connection connection = connect()) {
        return commit(connection, work);
      }
    } catch (SQLException failure) {
      throw failed(failure);
    }
  }

  /**
   * Runs statements that first lock rows with {@code skip locked} and then change them. PostgreSQL
   * does both in one statement. Other databases need a transaction to keep the locks in between.
   */
  public <T extends @Nullable Object> T withoutWaiting(Function<JdbcTemplate, T> work) {
    return withoutWaiting(null, work);
  }

  /** As {@link #withoutWaiting(Function)}, on the given connection if there is one. */
  public <T extends @Nullable Object> T withoutWaiting(
      @Nullable Connection idle, Function<JdbcTemplate, T> work) {
    if (isPostgres()) {
      return alone(idle, work);
    }
    try (Connection borrowed = idle == null ? connect() : null) {
      Connection connection = Objects.requireNonNullElse(idle, borrowed);
      boolean automatic = connection.getAutoCommit();
      connection.setAutoCommit(false);
      try {
        return commit(connection, work);
      } finally {
        connection.setAutoCommit(automatic);
      }
    } catch (SQLException failure) {
      throw failed(failure);
    }
  }

  /** PostgreSQL refuses every statement after one that has failed, until a rollback. */
  private static <T extends @Nullable Object> T commitOnUsed(
      Connection connection, Function<JdbcTemplate, T> work) throws SQLException {
    try {
      return commit(connection, work);
    } catch (UncategorizedSQLException failure) {
      if (failure.getCause() instanceof SQLException cause && ABORTED.equals(cause.getSQLState())) {
        return commit(connection, work);
      }
      throw failure;
    }
  }

  private static <T extends @Nullable Object> T commit(
      Connection connection, Function<JdbcTemplate, T> work) throws SQLException {
    boolean manual = !connection.getAutoCommit();
    try {
      T result = work.apply(new JdbcTemplate(new SingleConnectionDataSource(connection, true)));
      if (manual) {
        connection.commit();
      }
      return result;
    } catch (RuntimeException failure) {
      if (manual) {
        rollBack(connection, failure);
      }
      throw failure;
    }
  }

  private static void rollBack(Connection connection, RuntimeException why) {
    try {
      connection.rollback();
    } catch (SQLException broken) {
      why.addSuppressed(broken);
    }
  }

  /** Takes a connection from the pool. */
  public Connection connect() {
    try {
      return source.getConnection();
    } catch (SQLException failure) {
      throw new CannotGetJdbcConnectionException(
          "Cannot reach the database of durable calls", failure);
    }
  }

  private static DataAccessResourceFailureException failed(SQLException failure) {
    return new DataAccessResourceFailureException(
        "The database of durable calls has failed", failure);
  }
}
