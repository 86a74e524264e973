package dev.retry.durable.trial;

import static dev.retry.durable.trial.Child.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.durable.fixture.Db;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.springframework.core.io.ClassPathResource;

/**
 * Real JVMs on the released jars and on today's share one table, through an upgrade and a rollback.
 */
@EnabledIfEnvironmentVariable(named = "RETRY_TEST_POSTGRES_URL", matches = ".+")
class PostgresUpgradeTrialTest extends Trials {

  private static final int CALLS = Integer.getInteger("trial.mixedCalls", 60);
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final String ORDERED = "ordered=true";

  /** The manual's query for the calls that only today's jars can run. */
  private static final String OF_FORMAT_2 =
      "retry_calls where substring(task_data from 1 for 11) = '{\"format\":2' and execution_time <> '9998-01-01 00:00:00+00'";

  /**
   * These stay in the table throughout. In a table whose statistics say that it is empty, the
   * release claims more rows than it has threads for, and then stops claiming.
   */
  private static final int OLD_LETTERS = 200;

  private int stored;

  @Override
  Db database() {
    return Db.postgres();
  }

  /** The test's class path, with the released jars in place of this checkout's modules. */
  private static String releasedClassPath() throws IOException, InterruptedException {
    String jars =
        System.getProperty("trial.releasedJars", ROOT.resolve("target/released-jars").toString());
    Process build =
        new ProcessBuilder(
                "bash", "-c", ". .ci/released-jars.sh && build_released_jars \"$0\"", jars)
            .directory(ROOT.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(build.getInputStream().readAllBytes(), UTF_8);
    assertThat(build.waitFor()).as(output).isZero();
    return Stream.concat(
            Stream.of(jars + "/*"),
            Stream.of(Child.CLASS_PATH.split(File.pathSeparator))
                .filter(
                    entry ->
                        entry.contains("test-classes")
                            || !(Path.of(entry).startsWith(ROOT) || entry.contains("/dev/retry/"))))
        .collect(Collectors.joining(File.pathSeparator));
  }

  private Child startOn(String classPath, String... settings) throws IOException {
    Child child = keep(new Child(classPath, Child.arguments(AnyVersion.class, db.url, settings)));
    child.await("> ready");
    return child;
  }

  private void store(Child child, String method, String prefix) throws IOException {
    child.ask(method + " " + prefix + " " + CALLS);
    stored += CALLS;
  }

  private void awaitEachOnce() {
    until(() -> assertThat(db.count("effects")).isGreaterThanOrEqualTo(stored));
    assertThat(db.effects().stream().map(effect -> effect.substring(0, effect.indexOf(' '))))
        .hasSize(stored)
        .doesNotHaveDuplicates();
  }

  @Test
  void anUpgradeAndARollbackLoseNothing() throws Exception {
    String releasedJars = releasedClassPath();
    Child released = startOn(releasedJars, ORDERED, "retry.durable.initialize-schema=always");
    db.jdbc.update(
        "insert into retry_calls (task_name, task_instance, task_data, execution_time, picked, version)"
            + " select 'plain', 'letter ' || number, ?, '9999-01-01 00:00:00+00', false, 1 from generate_series(1, ?) number",
        Db.row("[\"dead\"]").getBytes(UTF_8),
        OLD_LETTERS);
    try (Child onOldTable = startOn(Child.CLASS_PATH)) {
      store(released, "plain", "a");
      store(onOldTable, "plain", "b");
      awaitEachOnce();
      until(() -> assertThat(db.rows()).isEqualTo(OLD_LETTERS));
    }
    assertThat(db.effects())
        .anyMatch(effect -> effect.endsWith("released"))
        .anyMatch(effect -> effect.endsWith("new"));

    db.jdbc.execute(
        new ClassPathResource("dev/retry/durable/upgrade-postgresql.sql")
            .getContentAsString(UTF_8));
    try (Child storing = startOn(Child.CLASS_PATH, ORDERED, "retry.durable.threads=0")) {
      store(storing, "ordered", "format2-");
      store(storing, "plain", "c");
    }
    released.await("stored by a later version");
    until(() -> assertThat(db.count("effects")).isEqualTo(stored - CALLS));
    assertThat(db.count(OF_FORMAT_2)).isEqualTo(CALLS);

    try (Child upgraded = startOn(Child.CLASS_PATH, ORDERED)) {
      store(released, "plain", "d");
      store(released, "ordered", "e");
      released.close();
      // The rollback: a new instance runs until no call of format 2 is left, and then it stops.
      until(() -> assertThat(db.count(OF_FORMAT_2)).isZero());
      store(upgraded, "plain", "f");
    }
    Child rolledBack = startOn(releasedJars, ORDERED);
    db.jdbc.update("delete from retry_calls where execution_time = '9998-01-01 00:00:00+00'");
    store(rolledBack, "plain", "g");
    awaitEachOnce();
    until(() -> assertThat(db.rows()).isEqualTo(OLD_LETTERS));
    assertThat(db.effects())
        .filteredOn(effect -> effect.startsWith("format2-"))
        .hasSize(CALLS)
        .allMatch(effect -> effect.endsWith("new"));
    report(
        "upgrade and rollback",
        "%,d calls took effect once; the released instance ran none of the %,d of format 2",
        stored,
        CALLS);
  }
}
