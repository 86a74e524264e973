package dev.retry.durable.running;

import static dev.retry.durable.fixture.Apps.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.Outcome;
import dev.retry.durable.CallFilter;
import dev.retry.durable.CallState;
import dev.retry.durable.DurableCall;
import dev.retry.durable.fixture.Db;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.MDC;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.annotation.DeferredImportSelector;
import org.springframework.context.annotation.Import;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.type.AnnotationMetadata;

/** Every later build must read the rows in {@code format-2}. Never change one. */
class FormatTwoTest extends WithHooks {

  private static final String BY_HAND = "retry.durable.threads=0";

  private static String fixture(String name) throws IOException {
    return new ClassPathResource("format-2/" + name + ".json").getContentAsString(UTF_8).strip();
  }

  private DurableCall insert(String json, String date) {
    String id = db.insert("ordered", json);
    db.jdbc.update(
        "update retry_calls set execution_time = '"
            + date
            + "-01-01 00:00:00+00' where task_instance = ?",
        id);
    return calls.find(id).orElseThrow();
  }

  @Test
  void aCallWithAKeyAndALineIsWrittenInFormat2() throws IOException {
    start(BY_HAND);
    hooks.ordered("c-17", 1);
    assertThat(db.data().get(0).replaceFirst("(?<=created\":\")[^\"]+", "2026-03-01T04:30:00.120Z"))
        .isEqualTo(fixture("fresh"));
  }

  @Test
  void rowsOfFormat2RunWithTheirCountsAndCarriedValues() throws IOException {
    start(BY_HAND);
    List<String> tenants = new ArrayList<>();
    receiver.body = call -> tenants.add(call + " " + MDC.get("tenant"));
    insert(fixture("fresh"), "2020");
    String retried = insert(fixture("retried"), "2021").id();
    assertThat(calls.runDue()).isEqualTo(2);
    assertThat(tenants).containsExactly("c-17/1 null", "c-18/2 acme");
    DurableCall done = calls.find(retried).orElseThrow();
    assertThat(done.state()).isEqualTo(CallState.DONE);
    assertThat(done.history()).extracting(DurableCall.Attempt::status).containsExactly(503, null);
  }

  @Test
  void aDeadLetterAndAFinishedCallOfFormat2AreRead() throws IOException {
    start(BY_HAND);
    assertThat(insert(fixture("done"), "9998"))
        .extracting(DurableCall::state, DurableCall::outcome, DurableCall::attempts)
        .containsExactly(CallState.DONE, Outcome.SUCCESS, 1);
    DurableCall letter = insert(fixture("dead"), "9999");
    assertThat(letter.key()).isEqualTo("c-19");
    assertThat(letter.reason()).startsWith("its transaction committed");
    assertThat(letter.stackTrace()).contains("Hooks.java:12");
    calls.runNow(letter.id());
    assertThat(calls.runDue()).isOne();
    assertThat(receiver.started()).containsExactly("c-19/3");
  }

  @Test
  void unknownFieldsSurviveARetryADeathAndARedriveExactly() {
    start(BY_HAND, CALLS + "max-attempts=2");
    receiver.body =
        call -> {
          throw new IOException();
        };
    String unknown =
        "\"later\":{\"price\": 1.10, \"big\":12345678901234567890.5e3},\"nothing\":null";
    String id = db.insert("other", Db.row("[1]," + unknown));
    IntStream.range(0, 3).forEach(i -> calls.runDue());
    assertThat(calls.runNow(CallFilter.all().state(CallState.DEAD))).isOne();
    assertThat(calls.find(id).orElseThrow().history()).hasSize(3);
    assertThat(db.data().get(0)).startsWith("{\"format\":1,").contains(unknown);
  }

  @Test
  void aRowOfALaterFormatIsLeftAloneEvenPastItsDeadline() {
    start();
    String later = Db.row("[1]").replace("\"format\":1", "\"format\":3");
    db.insert("other", later);
    db.jdbc.update("update retry_calls set deadline = '2020-01-01 00:00:00'");
    eventually(
        () -> assertThat(db.count("retry_calls where deadline > '2021-01-01 00:00:00'")).isOne());
    assertThat(db.data()).containsExactly(later);
    assertThat(receiver.started()).isEmpty();
  }

  /** Boot 3.5 and Boot 4 have Flyway's auto-configuration in different packages. */
  @Import(WithFlyway.Selector.class)
  static class WithFlyway {
    static class Selector implements DeferredImportSelector {
      @Override
      public String[] selectImports(AnnotationMetadata importing) {
        return ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
            .filter(name -> name.endsWith(".FlywayAutoConfiguration"))
            .toArray(String[]::new);
      }
    }
  }

  @Test
  void flywayPicksEachDatabasesScriptFromItsVendorFolder(@TempDir Path migrations)
      throws IOException {
    for (String vendor : List.of("h2", "postgresql")) {
      Files.write(
          Files.createDirectory(migrations.resolve(vendor)).resolve("V7__retry_calls.sql"),
          new ClassPathResource("dev/retry/durable/schema-" + vendor + ".sql")
              .getContentAsByteArray());
    }
    start(
        WithFlyway.class,
        "spring.flyway.locations=filesystem:" + migrations + "/{vendor}",
        "spring.flyway.baseline-on-migrate=true",
        "retry.durable.initialize-schema=never");
    hooks.ordered("a", 1);
    awaitStarted("a/1");
  }
}
