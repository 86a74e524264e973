package dev.retry.durable;

import static dev.retry.durable.fixture.Apps.eventually;
import static dev.retry.durable.fixture.Apps.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import dev.retry.durable.fixture.Calls;
import dev.retry.durable.fixture.Script;
import dev.retry.durable.internal.admin.DeadLettersEndpoint;
import dev.retry.durable.internal.admin.DeadLettersEndpointWrites;
import dev.retry.spring.Retryable;
import dev.retry.spring.autoconfigure.RetryAutoConfiguration;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.init.DataSourceScriptDatabaseInitializer;
import org.springframework.boot.sql.init.DatabaseInitializationSettings;
import org.springframework.boot.sql.init.dependency.DatabaseInitializationDependencyConfigurer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

class StartupTest extends InOneApp {

  static class Wrong {
    @Durable("a")
    @Retryable("calls")
    public String returns() {
      return "";
    }

    @Durable("b")
    @Retryable(strategy = "calls", until = "true")
    public void until() {}

    @Async
    @Durable("c")
    @Retryable("calls")
    public void async() {}

    @Durable("d")
    @Retryable("calls")
    public void stream(String id, InputStream body) {}

    @Durable(" ")
    @Retryable("calls")
    public void blank() {}

    @Durable("f")
    @Retryable("endless")
    public void unlimited() {}
  }

  @Test
  void oneReportHasEveryMistakeOfTheMethods() {
    assertThat(
            refusal(
                pool,
                Wrong.class,
                "retry.strategies.endless.delay=1s",
                "retry.defaults.max-attempts=5"))
        .contains(
            "Wrong.returns is @Durable, but returns String",
            "Wrong.until is @Durable, but has until",
            "Wrong.async is @Durable, but also @Async",
            "Wrong.stream is @Durable, but JSON cannot read its parameter 2 (InputStream)",
            "Wrong.blank is @Durable, but its name is \" \"",
            "Wrong.unlimited");
  }

  static class Alone {
    @Durable("alone")
    public void alone() {}
  }

  @Lazy
  static class Twin {
    @Durable("plain")
    @Retryable("calls")
    public void twin() {}
  }

  @Test
  void aMissingRetryableANameUsedTwiceAndASmallPoolAreRefused() {
    pool.setMaximumPoolSize(2);
    assertThat(refusal(pool, script, Calls.class, Alone.class, Twin.class))
        .contains(
            "Alone.alone is @Durable, but has no @Retryable",
            "\"plain\" is used by Calls.plain",
            "and by Twin.twin",
            "maximum-pool-size to at least 3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "thread=2 | Did you mean \"threads\"?",
        "threads=-1 | retry.durable.threads is -1",
        "threads=many | retry.durable.threads is \"many\"",
        "poll-interval=0 | retry.durable.poll-interval is 0s",
        "recover-after=60 | retry.durable.recover-after is 60ms",
        "initialize-schema=yes | retry.durable.initialize-schema is \"yes\"",
        "table=a; drop table effects | not a plain name",
        "table=scheduled_tasks | the table of db-scheduler",
        "initialize-schema=never | classpath:dev/retry/durable/schema-h2.sql"
      })
  void aBadKeyOrAMissingTableStopsStartUp(String setting, String report) {
    assertThat(refusal(pool, "retry.durable." + setting)).contains(report);
  }

  static class Risky {
    @Durable("checked")
    @Retryable("calls")
    @Transactional
    public void checked() throws IOException {}

    @Durable("covered")
    @Retryable("calls")
    @Transactional(rollbackForClassName = "IOExc")
    public void covered() throws EOFException {}

    @Durable("strict")
    @Retryable("calls")
    @Transactional(isolation = Isolation.SERIALIZABLE, rollbackFor = Exception.class)
    public void strict() throws IOException {}
  }

  @Test
  void whatPreventsExactlyOnceIsWarnedOfAndTheCallStillRuns() throws IOException {
    start(Risky.class).getBean(Risky.class).strict();
    awaitNoRows();
    assertThat(warnings.all)
        .satisfiesExactly(
            first -> assertThat(first).contains("Risky.checked", "rollbackFor = IOException.class"),
            second -> assertThat(second).contains("Risky.strict", "above READ COMMITTED"));
  }

  @Test
  void aContextWithoutThisModuleWarnsThatItsCallsAreNotStored() {
    new ApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(RetryAutoConfiguration.class))
        .withPropertyValues("retry.strategies.calls.max-attempts=3")
        .withBean(Script.class, () -> script)
        .withBean(JdbcTemplate.class, () -> db.jdbc)
        .withBean(Calls.class)
        .run(context -> context.getBean(Calls.class).plain("a"));
    assertThat(script.attempts).hasSize(1);
    assertThat(warnings.all)
        .filteredOn(line -> line.startsWith("Calls.plain"))
        .singleElement()
        .asString()
        .contains("not stored");
  }

  @Test
  void theTableMayHaveAnyNameInAnySchema() {
    db.jdbc.execute("create schema jobs");
    start(Calls.class, "retry.durable.table=jobs.outbox", "retry.durable.threads=0")
        .getBean(Calls.class)
        .plain("a");
    assertThat(db.count("jobs.outbox")).isOne();
  }

  @Import(DatabaseInitializationDependencyConfigurer.class)
  static class Migration {
    /** Lazy, so that it runs only if something waits for it. */
    @Bean
    @Lazy
    DataSourceScriptDatabaseInitializer migration(DataSource source) {
      var settings = new DatabaseInitializationSettings();
      settings.setSchemaLocations(List.of("classpath:dev/retry/durable/schema-h2.sql"));
      return new DataSourceScriptDatabaseInitializer(source, settings);
    }
  }

  @Test
  void theTableIsLookedForAfterTheMigrations() {
    start(Migration.class, "retry.durable.initialize-schema=never");
    assertThat(letters().list(1)).isEmpty();
  }

  @Test
  void theEndpointHasNoWriteOperationsUntilTheyAreAllowed() {
    start("management.endpoints.web.exposure.include=deadletters");
    assertThat(app.getBeanNamesForType(DeadLettersEndpoint.class)).hasSize(1);
    assertThat(app.getBeanNamesForType(DeadLettersEndpointWrites.class)).isEmpty();
  }

  @Test
  void anApplicationsOwnDbSchedulerRunsBesideItAndFindsNoBeanToAdopt() {
    Calls calls = start(Calls.class).getBean(Calls.class);
    assertThat(app.getBeanNamesForType(Scheduler.class)).isEmpty();
    assertThat(app.getBeanNamesForType(Task.class)).isEmpty();
    db.jdbc.execute("create table scheduled_tasks as select * from retry_calls");
    var task =
        Tasks.oneTime("write")
            .execute(
                (instance, context) ->
                    new JdbcTemplate(pool).update("insert into effects values ('theirs')"));
    Scheduler theirs =
        Scheduler.create(pool, task).schedulerName(new SchedulerName.Fixed("theirs")).build();
    theirs.schedule(task.instance("1"), Instant.EPOCH);
    theirs.start();
    try {
      calls.write("ours");
      eventually(() -> assertThat(db.effects()).containsExactly("ours", "theirs"));
    } finally {
      theirs.stop();
    }
  }

  static class Late implements Runnable {
    @Override
    @Durable("late")
    @Retryable("calls")
    public void run() {}
  }

  static class Vague {
    @Bean
    @Lazy
    Runnable late() {
      return new Late();
    }
  }

  @Test
  void aCallThatNoRestartWouldRunIsNotStored() {
    Runnable late = start(Vague.class).getBean("late", Runnable.class);
    assertThatIllegalStateException()
        .isThrownBy(late::run)
        .withMessageContainingAll("Late.run was not stored", "@Lazy(false)");
  }
}
