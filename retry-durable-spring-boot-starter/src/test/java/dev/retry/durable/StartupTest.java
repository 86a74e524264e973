package dev.retry.durable;

import static dev.retry.durable.fixture.Apps.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.retry.durable.fixture.Calls;
import dev.retry.spring.Retryable;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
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
    pool.setMaximumPoolSize(5);
    assertThat(refusal(pool, script, Calls.class, Alone.class, Twin.class))
        .contains(
            "Alone.alone is @Durable, but has no @Retryable",
            "\"plain\" is used by Calls.plain",
            "and by Twin.twin",
            "maximum-pool-size to at least 6");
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
  void theTableMayHaveAnyNameInAnySchema() {
    db.jdbc.execute("create schema jobs");
    start(Calls.class, "retry.durable.table=jobs.outbox", "retry.durable.threads=0")
        .getBean(Calls.class)
        .plain("a");
    assertThat(db.count("jobs.outbox")).isOne();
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
