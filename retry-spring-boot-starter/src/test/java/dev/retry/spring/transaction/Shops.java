package dev.retry.spring.transaction;

import dev.retry.spring.fixture.Apps;
import dev.retry.spring.fixture.RetryLog;
import java.lang.reflect.Method;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;

/** Gives each test a new {@link Shop}, on a database that the class shares. */
final class Shops
    implements BeforeAllCallback, AfterAllCallback, ParameterResolver, InvocationInterceptor {

  @EnableTransactionManagement
  static class Transactions {}

  private final Supplier<Database> databases;
  private final Manager manager;
  private final BiFunction<ApplicationContextRunner, Database, ApplicationContextRunner> additions;
  private Database database;
  private RetryLog log;
  private Shop shop;

  Shops(Supplier<Database> databases, Manager manager) {
    this(databases, manager, (app, database) -> app.withUserConfiguration(Transactions.class));
  }

  /** The additions must turn transaction management on. */
  Shops(
      Supplier<Database> databases,
      Manager manager,
      BiFunction<ApplicationContextRunner, Database, ApplicationContextRunner> additions) {
    this.databases = databases;
    this.manager = manager;
    this.additions = additions;
  }

  @Override
  public void beforeAll(ExtensionContext type) {
    database = databases.get();
  }

  @Override
  public void afterAll(ExtensionContext type) {
    if (database != null) {
      database.close();
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext test) {
    return parameter.getParameter().getType() == Shop.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext test) {
    log = new RetryLog();
    shop = new Shop(database, log);
    return shop;
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> body, ReflectiveInvocationContext<Method> method, ExtensionContext test) {
    database.reset();
    log.beforeEach(test);
    try {
      additions
          .apply(Apps.app(), database)
          .withBean(
              "transactionManager",
              AbstractPlatformTransactionManager.class,
              () -> manager.on(database))
          .withBean(JdbcTemplate.class, database::jdbc)
          .withBean(Orders.class)
          .withBean(Orders.Audit.class)
          .withBean(Orders.Poller.class)
          .run(
              context -> {
                shop.open(context);
                body.proceed();
              });
    } finally {
      log.afterEach(test);
    }
  }
}
