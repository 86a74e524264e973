package dev.retry.durable;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.retry.durable.fixture.Apps;
import dev.retry.durable.fixture.Calls;
import dev.retry.durable.fixture.Db;
import dev.retry.durable.fixture.Script;
import dev.retry.spring.Retryable;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.IsolationLevelDataSourceRouter;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Scarce connections, and applications with more than one database. */
class ResourcesTest extends InOneApp {

  private static void afterTheEnd(Runnable callback) {
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void afterCommit() {
            callback.run();
          }

          @Override
          public void afterCompletion(int status) {
            callback.run();
          }
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCallAfterACommitIsStoredThoughCallersHoldEveryConnection(boolean autoCommit) {
    pool.setMaximumPoolSize(1);
    pool.setAutoCommit(autoCommit);
    pool.setConnectionTimeout(2000);
    Calls calls = start(Calls.class, "retry.durable.threads=0").getBean(Calls.class);
    app.getBean(TransactionTemplate.class)
        .executeWithoutResult(status -> afterTheEnd(() -> calls.plain("a")));
    assertThat(db.rows()).isEqualTo(2);
  }

  static class Buffer implements DisposableBean {
    private final Calls calls;

    Buffer(Calls calls) {
      this.calls = calls;
    }

    @Override
    public void destroy() {
      calls.plain("what was left");
    }
  }

  static class Sender extends Calls {
    Sender(Script script) {
      super(script, null);
    }
  }

  @Test
  void aBeanCanStoreACallWhileItIsDestroyed() {
    try (var context = new AnnotationConfigApplicationContext()) {
      TestPropertyValues.of("retry.strategies.calls.max-attempts=3").applyTo(context);
      context.register(Script.class, Sender.class, Buffer.class);
      context.registerBean(HikariDataSource.class, db::pool);
      context.register(Apps.Jdbc.class);
      context.refresh();
    }
    assertThat(db.rows()).isOne();
  }

  static class Archive {
    @Bean(defaultCandidate = false)
    JdbcTransactionManager archiveManager() {
      return new JdbcTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:"));
    }
  }

  static class Archiver {
    @Durable("archive")
    @Retryable("calls")
    @Transactional("archiveManager")
    public void archive() {}
  }

  @Test
  void aCallAfterTheCommitOfAnotherResourceDoesNotCommitTheTransactionAroundThat() {
    Calls calls = start(Calls.class, Archive.class, "retry.durable.threads=0").getBean(Calls.class);
    var inner =
        new TransactionTemplate(app.getBean("archiveManager", JdbcTransactionManager.class));
    app.getBean(TransactionTemplate.class)
        .executeWithoutResult(
            status -> {
              app.getBean(JdbcTemplate.class).update("insert into effects values ('undone')");
              inner.executeWithoutResult(other -> afterTheEnd(() -> calls.plain("a")));
              status.setRollbackOnly();
            });
    assertThat(db.effects()).isEmpty();
    assertThat(db.rows()).isEqualTo(2);
  }

  @Test
  void aCallAfterTheCommitOfAManagerThatIsNoBeanDoesNotCommitTheTransactionAroundThat() {
    Calls calls = start(Calls.class, "retry.durable.threads=0").getBean(Calls.class);
    var inner = new TransactionTemplate(new Archive().archiveManager());
    app.getBean(TransactionTemplate.class)
        .executeWithoutResult(
            status -> {
              app.getBean(JdbcTemplate.class).update("insert into effects values ('undone')");
              inner.executeWithoutResult(other -> afterTheEnd(() -> calls.plain("a")));
              status.setRollbackOnly();
            });
    assertThat(db.effects()).isEmpty();
  }

  @Test
  void aMethodWhoseTransactionIsOnAnotherResourceGetsOneWarning() {
    start(Archive.class, Archiver.class);
    db.insert("archive", Db.row("[]"));
    db.insert("archive", Db.row("[]"));
    awaitNoRows();
    assertThat(warnings.all).singleElement().asString().contains("Archiver.archive", "twice");
  }

  static class Reactive {
    @Bean
    @Lazy
    ReactiveTransactionManager r2dbc() {
      throw new AssertionError("Reactor is not on the class path, and nothing needs this bean");
    }
  }

  @Test
  void startUpWarnsThatNoCallJoinsAReactiveTransaction() {
    start(Calls.class, Reactive.class);
    assertThat(warnings.all).filteredOn(line -> line.contains("\"r2dbc\"")).hasSize(1);
  }

  @Test
  void startUpWarnsThatOnlyOneTargetOfARoutingDataSourceIsPolled() {
    var router = new IsolationLevelDataSourceRouter();
    router.setTargetDataSources(Map.of());
    router.setDefaultTargetDataSource(pool);
    router.afterPropertiesSet();
    app = Apps.start(new LazyConnectionDataSourceProxy(router), script, Calls.class);
    assertThat(warnings.all).singleElement().asString().contains("IsolationLevelDataSourceRouter");
  }
}
