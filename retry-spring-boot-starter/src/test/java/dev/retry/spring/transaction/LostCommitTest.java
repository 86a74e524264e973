package dev.retry.spring.transaction;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.retry.Outcome;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.fixture.RetryLog;
import java.net.SocketException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** What drivers say of a failed commit, played by H2 behind a connection that fails on cue. */
class LostCommitTest {

  @AutoClose private static final Database DATABASE = Database.h2();

  @RegisterExtension final RetryLog log = new RetryLog();

  static Stream<SQLException> answers() {
    return Stream.concat(
        Stream.of("40001", "40P01", "P0001", "55P03").map(LostCommitTest::state),
        Stream.of(cancelledIn("postgres.c")));
  }

  /** "Query canceled", as the PostgreSQL driver reports it from a server with this source file. */
  private static SQLException cancelledIn(String sourceFile) {
    return new PSQLException(
        new ServerErrorMessage("SERROR\0C57014\0Mcanceled\0F" + sourceFile + "\0"));
  }

  static Stream<SQLException> silences() {
    return Stream.concat(
        Stream.of(
                "08006", "08S01", "57P01", "40003", "90067", "S0001", "HY000", "25006", "53100",
                "57014", null)
            .map(LostCommitTest::state),
        Stream.of(
            cancelledIn("conn_executor.go"),
            new SQLRecoverableException("closed", "99999"),
            new SQLTimeoutException("timed out", "HYT00"),
            new SQLException("broken", "HY000", new SocketException())));
  }

  private static SQLException state(String state) {
    return new SQLException("state " + state, state);
  }

  @ParameterizedTest
  @MethodSource("answers")
  void aCommitThatTheDatabaseRefusedIsRetried(SQLException answer) {
    assertThat(outcomes(Map.of("commit", answer))).containsExactly(Outcome.SUCCESS);
    assertThat(log.warnings()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("silences")
  void aCommitWithoutAnAnswerIsAHardStop(SQLException silence) {
    assertThat(outcomes(Map.of("commit", silence))).containsExactly(Outcome.HARD_STOP);
    assertThat(log.warnings())
        .singleElement()
        .asString()
        .startsWith("Orders.place is not retried")
        .contains("may have been applied", "idempotent");
  }

  @Test
  void aFailedRollbackIsNotTakenForTheAnswerToTheCommit() {
    assertThat(outcomes(Map.of("commit", state("08006"), "rollback", state("25000"))))
        .containsExactly(Outcome.HARD_STOP);
  }

  /** Each of these methods of the connection fails once. */
  private static List<Outcome> outcomes(Map<String, SQLException> failures) {
    Map<String, SQLException> left = new HashMap<>(failures);
    MethodInterceptor failing =
        call -> {
          SQLException failure = left.remove(call.getMethod().getName());
          if (failure != null) {
            throw failure;
          }
          return call.proceed();
        };
    var source =
        new DelegatingDataSource(DATABASE.dataSource()) {
          @Override
          public Connection getConnection() throws SQLException {
            var proxy = new ProxyFactory(Connection.class, failing);
            proxy.setTarget(super.getConnection());
            return (Connection) proxy.getProxy();
          }
        };
    List<Outcome> outcomes = new ArrayList<>();
    app()
        .withUserConfiguration(Shops.Transactions.class)
        .withBean(JdbcTransactionManager.class, () -> new JdbcTransactionManager(source))
        .withBean(Orders.class)
        .run(
            context -> {
              Throwable thrown =
                  catchThrowable(() -> context.getBean(Orders.class).place(() -> {}));
              assertThat(left).as("after %s", thrown).isEmpty();
              outcomes.addAll(context.getBean(Events.class).outcomes());
            });
    return outcomes;
  }
}
