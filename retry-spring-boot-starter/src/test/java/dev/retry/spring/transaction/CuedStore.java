package dev.retry.spring.transaction;

import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.R2dbcNonTransientResourceException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;

/** An H2 database, through JDBC and R2DBC, whose next commit fails on cue. */
final class CuedStore {

  private record Cue(boolean applied, String state) {}

  private final AtomicReference<Cue> cue = new AtomicReference<>();
  private final DataSource source;
  private final ConnectionFactory connections;
  final JdbcTemplate jdbc;
  final DatabaseClient r2dbc;

  CuedStore(String name) {
    MethodInterceptor failing =
        call -> {
          Cue next = call.getMethod().getName().equals("commit") ? cue.getAndSet(null) : null;
          if (next == null) {
            return call.proceed();
          }
          if (next.applied) {
            call.proceed();
          } else {
            ((Connection) call.getThis()).rollback();
          }
          throw new SQLException("on cue", next.state);
        };
    source =
        new DriverManagerDataSource("jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1") {
          @Override
          public Connection getConnection() throws SQLException {
            var proxy = new ProxyFactory(Connection.class, failing);
            proxy.setTarget(super.getConnection());
            return (Connection) proxy.getProxy();
          }
        };
    connections = ConnectionFactories.get("r2dbc:h2:mem:///" + name + "?DB_CLOSE_DELAY=-1");
    jdbc = new JdbcTemplate(source);
    r2dbc = DatabaseClient.create(connections);
    jdbc.execute("create table if not exists booking (id int)");
  }

  void refuseCommit() {
    cue.set(new Cue(false, "40001"));
  }

  void applyCommitAndSay(String state) {
    cue.set(new Cue(true, state));
  }

  void book() {
    jdbc.update("insert into booking values (1)");
  }

  Mono<Void> booking() {
    return r2dbc.sql("insert into booking values (1)").then();
  }

  /** Counts the rows, and deletes them. */
  int takeRows() {
    return jdbc.update("delete from booking");
  }

  JdbcTransactionManager jdbcManager() {
    return new JdbcTransactionManager(source);
  }

  R2dbcTransactionManager r2dbcManager() {
    return new R2dbcTransactionManager(connections) {
      @Override
      protected Mono<Void> doCommit(
          TransactionSynchronizationManager context, GenericReactiveTransaction transaction) {
        Cue next = cue.getAndSet(null);
        if (next == null) {
          return super.doCommit(context, transaction);
        }
        var failure = new R2dbcNonTransientResourceException("on cue", next.state);
        return (next.applied ? super.doCommit(context, transaction) : Mono.<Void>empty())
            .then(Mono.error(translateException("R2DBC commit", failure)));
      }
    };
  }
}
