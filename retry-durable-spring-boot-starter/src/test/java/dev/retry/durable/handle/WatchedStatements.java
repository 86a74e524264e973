package dev.retry.durable.handle;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** A database that reports each statement that has changed a row, and counts the JSON it sends. */
final class WatchedStatements extends DelegatingDataSource {

  final AtomicLong bytesRead = new AtomicLong();
  private final Consumer<String> writes;

  WatchedStatements(DataSource real, Consumer<String> writes) {
    super(real);
    this.writes = writes;
  }

  @Override
  public Connection getConnection() throws SQLException {
    return watch(
        Connection.class,
        super.getConnection(),
        call -> {
          Object made = call.proceed();
          return made instanceof PreparedStatement statement
              ? watch(statement, (String) call.getArguments()[0])
              : made;
        });
  }

  private PreparedStatement watch(PreparedStatement statement, String sql) {
    return watch(
        PreparedStatement.class,
        statement,
        call -> {
          Object result = call.proceed();
          if (call.getMethod().getName().startsWith("execute") && statement.getUpdateCount() > 0) {
            writes.accept(sql.strip().toLowerCase(Locale.ROOT));
          }
          return result instanceof ResultSet rows ? watch(rows) : result;
        });
  }

  private ResultSet watch(ResultSet rows) {
    return watch(
        ResultSet.class,
        rows,
        call -> {
          Object value = call.proceed();
          if (value instanceof byte[] bytes) {
            bytesRead.addAndGet(bytes.length);
          }
          return value;
        });
  }

  private static <T> T watch(Class<T> type, T target, MethodInterceptor interceptor) {
    var factory = new ProxyFactory(type, interceptor);
    factory.setTarget(target);
    return type.cast(factory.getProxy());
  }
}
