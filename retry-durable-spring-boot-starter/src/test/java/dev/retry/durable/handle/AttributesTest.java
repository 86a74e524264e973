package dev.retry.durable.handle;

import static dev.retry.durable.fixture.Apps.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.retry.durable.CallFilter;
import dev.retry.durable.CallState;
import dev.retry.durable.DeadLetters;
import dev.retry.durable.Durable;
import dev.retry.durable.DurableCall;
import dev.retry.durable.DurableCalls;
import dev.retry.durable.InOneApp;
import dev.retry.durable.fixture.Apps;
import dev.retry.durable.internal.autoconfigure.DurableAutoConfiguration;
import dev.retry.spring.Retryable;
import dev.retry.spring.autoconfigure.RetryAutoConfiguration;
import dev.retry.test.VirtualClock;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.io.ClassPathResource;

/** What start-up makes of the attributes of {@link Durable} and of the settings for storing. */
class AttributesTest extends InOneApp {

  static class Wrong {
    @Durable(value = "a", unique = "#oderId")
    @Retryable("calls")
    public void typo(String orderId) {}

    @Durable(value = "b", orderedBy = "#id", delay = "1h")
    @Retryable("calls")
    public void both(String id) {}

    @Durable(value = "c", delay = "24", deadline = "0s", keep = "#id")
    @Retryable("calls")
    public void times(String id) {}

    @Durable(value = "d", delay = "${missing}", deadline = "#day", keep = "${app.keep}")
    @Retryable("calls")
    public void sources(LocalDate day) {}
  }

  @Test
  void oneReportHasEveryMistakeInTheAttributes() {
    assertThat(Apps.refusal(pool, Wrong.class, "app.keep=-1d"))
        .contains(
            "Wrong.typo has unique = \"#oderId\", but the method has no parameter oderId",
            "Wrong.both has both delay and orderedBy",
            "Wrong.times has delay = \"24\", which cannot be used",
            "Wrong.times has deadline = \"0s\"",
            "Wrong.times has keep = \"#id\"",
            "Wrong.sources has delay = \"${missing}\", but that property is not set",
            "Wrong.sources has deadline = \"#day\", which is a java.time.LocalDate",
            "Wrong.sources has keep = \"${app.keep}\", that is \"-1d\"");
  }

  static class Delayed {
    @Durable(value = "delayed", delay = "${app.delay: 2 h}")
    @Retryable("calls")
    public void delayed() {}
  }

  static class Bounded {
    @Durable(value = "bounded", delay = "1h", deadline = "1m")
    @Retryable("endless")
    public void bounded() {}
  }

  @Test
  void aVirtualClockRecordsAndSkipsADelayAndADeadlineIsALimit() {
    var clock = new VirtualClock();
    start(clock, Delayed.class, Bounded.class, "retry.strategies.endless.delay=1s");
    app.getBean(Delayed.class).delayed();
    app.getBean(Bounded.class).bounded();
    awaitNoRows();
    assertThat(clock.waits()).containsExactly(Duration.ofHours(2), Duration.ofHours(1));
  }

  @Test
  void theFirstTableServesUntilAMethodNeedsMore() throws IOException {
    db.jdbc.execute(
        new ClassPathResource("released-table/schema-h2.sql").getContentAsString(UTF_8));
    start(Delayed.class, "retry.durable.initialize-schema=never").getBean(Delayed.class).delayed();
    DurableCalls calls = app.getBean(DurableCalls.class);
    assertThat(calls.list(CallFilter.all().key("a"), null, 5)).isEmpty();
    assertThat(calls.list(CallFilter.all().state(CallState.DONE), null, 5)).isEmpty();
    DurableCall call = calls.list(CallFilter.all().state(CallState.WAITING), null, 5).get(0);
    assertThat(db.data()).singleElement().asString().contains("\"format\":1");
    assertThat(calls.runNow(call.id())).isTrue();
    awaitNoRows();
    stop();

    assertThat(Apps.refusal(pool, script, Jobs.class, "retry.durable.initialize-schema=never"))
        .contains("Jobs.once", "Jobs.keyed", "upgrade", "h2.sql")
        .doesNotContain("Jobs.later");
    start(Jobs.class).getBean(Jobs.class).once("a");
    eventually(() -> assertThat(db.effects()).containsExactly("ran a"));
  }

  static class Brief {
    @Durable(value = "brief", unique = "#id", keep = "100ms")
    @Retryable("calls")
    public void brief(String id) {}
  }

  @Test
  void aFinishedCallGoesOnceItsKeepIsOver() {
    start(Brief.class).getBean(Brief.class).brief("a");
    awaitNoRows();
    eventually(() -> assertThat(script.finished).hasSize(1));
  }

  @Test
  void aPlainCallMakesThreeWritesAndEachRetryTwoMore() {
    List<String> writes = new CopyOnWriteArrayList<>();
    app =
        Apps.start(
            new WatchedStatements(pool, writes::add),
            script,
            Jobs.class,
            "retry.strategies.calls.budget=none");
    writes.clear();
    script.fail(1);
    app.getBean(Jobs.class).plain("a");
    awaitNoRows();
    stop();
    assertThat(writes)
        .map(sql -> sql.substring(0, 6))
        .containsExactly("insert", "update", "update", "update", "delete");
  }

  private static ApplicationContextRunner withoutDataSource() {
    return new ApplicationContextRunner()
        .withConfiguration(
            AutoConfigurations.of(
                AopAutoConfiguration.class,
                RetryAutoConfiguration.class,
                DurableAutoConfiguration.class))
        .withPropertyValues(
            "retry.strategies.calls.max-attempts=3",
            "management.endpoints.web.exposure.include=*",
            "retry.endpoint.writable=true")
        .withBean(Delayed.class);
  }

  @Test
  void switchedOffItNeedsNoDataSourceAndEveryUseSaysSo() {
    withoutDataSource()
        .withPropertyValues("retry.durable.enabled=false")
        .run(
            context -> {
              assertThatIllegalStateException()
                  .isThrownBy(context.getBean(Delayed.class)::delayed)
                  .withMessageContainingAll("Delayed.delayed", "retry.durable.enabled is false");
              assertThatIllegalStateException()
                  .isThrownBy(() -> context.getBean(DeadLetters.class).list(1))
                  .withMessageContaining("retry.durable.enabled is false");
              assertThat(context.getBean(DurableCalls.class).idOf("a", 1)).hasSize(36);
            });
  }

  @Test
  void anR2dbcApplicationIsToldToDeclareADataSource() {
    withoutDataSource()
        .withPropertyValues("spring.datasource.url=jdbc:h2:mem:unused")
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .rootCause()
                    .hasMessageContainingAll("R2DBC", "Declare a DataSource bean")
                    .hasMessageNotContaining("Set spring.datasource.url"));
  }

  @Test
  void moreThreadsThanConnectionsAreAllowed() {
    pool.setMaximumPoolSize(5);
    start(Jobs.class, "retry.durable.threads=50");
    IntStream.range(0, 20).forEach(i -> app.getBean(Jobs.class).once(i));
    eventually(() -> assertThat(db.effects()).hasSize(20));
  }
}
