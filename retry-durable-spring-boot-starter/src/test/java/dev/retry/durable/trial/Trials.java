package dev.retry.durable.trial;

import static dev.retry.durable.trial.Child.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.durable.fixture.Db;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;

/**
 * What the trials with {@link Courier}s share. The system properties {@code trial.*} set their
 * sizes. With {@code trial.targets}, as in {@code benchmarks/run}, they also fail on a time that
 * misses its target.
 */
@Tag("slow")
@Tag("trial")
abstract class Trials {

  private static final boolean TARGETS = Boolean.getBoolean("trial.targets");

  private static final List<String> SETTINGS =
      List.of(
          "retry.durable.initialize-schema=always",
          "retry.shutdown-grace=0",
          "retry.strategies.webhooks.give-up-after=24h",
          "retry.strategies.webhooks.attempt-timeout=3s",
          "retry.strategies.webhooks.max-concurrent=1",
          "retry.strategies.webhooks.circuit-breaker=50%",
          "retry.strategies.webhooks.share-retry-after=true",
          "retry.strategies.held.give-up-after=1m",
          "retry.strategies.held.circuit-breaker=open");

  private final Deque<AutoCloseable> open = new ArrayDeque<>();
  final Db db = keep(database());
  final Backlogs backlogs = new Backlogs(db);

  abstract Db database();

  /** The address at which other JVMs reach the database. */
  String url() {
    return db.url;
  }

  final <T extends AutoCloseable> T keep(T part) {
    open.push(part);
    return part;
  }

  @AfterEach
  void closeAll() throws Exception {
    // The test's own output is where one looks when a trial has failed.
    db.jdbc
        .queryForList(
            "select task_name, execution_time, picked_by, version from retry_calls order by version desc limit 8")
        .forEach(row -> System.out.println("Left in the table: " + row));
    for (AutoCloseable part : open) {
      part.close();
    }
  }

  Child launch(String... settings) throws IOException {
    String[] all = Stream.concat(SETTINGS.stream(), Stream.of(settings)).toArray(String[]::new);
    return keep(new Child(Child.CLASS_PATH, Child.arguments(Courier.class, url(), all)));
  }

  Child start(String... settings) throws IOException {
    Child child = launch(settings);
    child.await("> ready");
    return child;
  }

  /** It reads one row, where a count would take the time of the instances under trial. */
  void awaitNone(String name) {
    until(
        () ->
            assertThat(
                    db.jdbc.queryForList(
                        "select task_instance from retry_calls where task_name = ? order by task_instance desc limit 1",
                        name))
                .isEmpty());
  }

  void report(String trial, String result, Object... figures) {
    String database = db.url.replaceFirst("jdbc:(\\w+):.*", "$1");
    System.out.println(
        "TRIAL " + trial + " (" + database + "): " + String.format(Locale.ROOT, result, figures));
  }

  static void requireTarget(String what, double figure, double most) {
    if (TARGETS) {
      assertThat(figure).as(what).isLessThanOrEqualTo(most);
    }
  }
}
