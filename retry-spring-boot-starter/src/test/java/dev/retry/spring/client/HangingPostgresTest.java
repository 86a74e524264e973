package dev.retry.spring.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Checks what ends a query that hangs. */
@EnabledIfEnvironmentVariable(named = "RETRY_TEST_POSTGRES_URL", matches = ".+")
class HangingPostgresTest {

  private static Throwable endOfQuery(String threads, int queryTimeout, int socketTimeout)
      throws SQLException {
    var properties = new Properties();
    properties.setProperty("socketTimeout", Integer.toString(socketTimeout));
    try (Connection connection =
            DriverManager.getConnection(System.getenv("RETRY_TEST_POSTGRES_URL"), properties);
        Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(queryTimeout);
      return Hangs.endOf(threads, () -> statement.execute("select pg_sleep(10)"));
    }
  }

  @Test
  void onAPlatformThreadOnlyTheQueryTimeoutOrTheSocketTimeoutEndsIt() throws SQLException {
    assertThat(endOfQuery("platform", 1, 0))
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("57014"));
    assertThat(endOfQuery("platform", 0, 1)).isInstanceOf(SocketTimeoutException.class);
  }

  @Test
  void onAVirtualThreadAnInterruptClosesTheConnection() throws SQLException {
    assertThat(endOfQuery("virtual", 0, 0)).isInstanceOf(SocketException.class);
  }
}
