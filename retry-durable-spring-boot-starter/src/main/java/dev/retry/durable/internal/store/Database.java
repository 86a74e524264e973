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
    // Through that proxy, db-scheduler would commit whatever transaction is open.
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
    // MySQL's columns have no zone. Detection has nothing for H2 but a warning.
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

  /** Its place on the class path, if the jar has one for this database. */
  @Nullable String ddl() {
    return kind == null ? null : "dev/retry/durable/schema-" + kind + ".sql";
  }

  boolean isH2() {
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
  public <T> T alone(Function<JdbcTemplate, T> work) {
    return alone(null, work);
  }

  /** The same on a connection that is in no transaction, unless its owner has given it back. */
  public <T> T alone(@Nullable Connection idle, Function<JdbcTemplate, T> work) {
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

  /** PostgreSQL refuses every statement after one that has failed, until a rollback. */
  private static <T> T commitOnUsed(Connection connection, Function<JdbcTemplate, T> work)
      throws SQLException {
    try {
      return commit(connection, work);
    } catch (UncategorizedSQLException failure) {
      if (failure.getCause() instanceof SQLException cause && ABORTED.equals(cause.getSQLState())) {
        return commit(connection, work);
      }
      throw failure;
    }
  }

  private static <T> T commit(Connection connection, Function<JdbcTemplate, T> work)
      throws SQLException {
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

  private Connection connect() {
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
