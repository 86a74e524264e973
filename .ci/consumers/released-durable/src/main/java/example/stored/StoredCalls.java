package example.stored;

import static example.stored.Actuator.assertHas;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retry.Outcome;
import dev.retry.durable.DeadLetter;
import dev.retry.durable.DeadLetters;
import example.stored.Shop.Order;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import org.json.JSONException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Checks durable calls: their rows, their dead letters, their gauges and their endpoint. */
@Component
record StoredCalls(
    Shop shop,
    DeadLetters deadLetters,
    JdbcTemplate jdbc,
    TransactionTemplate transaction,
    Actuator actuator) {

  void check() throws JSONException {
    checkStoring();
    checkRowsOfFormat1();
    checkDeadLetters();
  }

  void checkThatNothingRuns() {
    send("stays");
    await().until(() -> rows("send-receipt", "waiting") == 1);
    await().until(() -> actuator.gauge("retry.durable.lag") > 0.5);
    assertThat(shop.sent()).isEmpty();
    assertThat(actuator.tagsOf("retry.durable.lag")).isEmpty();
  }

  private void checkStoring() {
    transaction.executeWithoutResult(
        status -> {
          send("rolled back");
          status.setRollbackOnly();
        });
    String id =
        transaction.execute(
            status -> {
              send("committed");
              return jdbc.queryForObject("select task_instance from outbox", String.class);
            });

    await().until(this::isTableEmpty);
    assertThat(shop.sent()).containsExactly("committed at 2 as " + id);
  }

  /** The picked row lost its heartbeat less than the default {@code recover-after} ago. */
  private void checkRowsOfFormat1() {
    shop.sent().clear();
    insert("send-receipt", "waiting", false);
    insert("send-receipt", "lost", true);
    await().until(this::isTableEmpty);
    assertThat(shop.sent()).containsExactlyInAnyOrder("old at 2 as waiting", "old at 3 as lost");

    insert("removed-method", "orphan", false);
    await().until(() -> rows("removed-method", "unknown") == 1);
    assertThat(jdbc.update("delete from outbox")).isOne();
  }

  private void checkDeadLetters() throws JSONException {
    shop.sent().clear();
    shop.setMailIsDown(true);
    for (int count = 1; count <= 4; count++) {
      send("dead-" + count);
      await().until(() -> deadLetters.list(10).size(), Integer.valueOf(count)::equals);
    }
    shop.setMailIsDown(false);
    await().until(() -> rows("send-receipt", "dead") == 4);
    assertThat(actuator.tagsOf("retry.durable.calls")).containsOnly("name", "state");

    DeadLetter first = deadLetters.list(1).get(0);
    assertThat(first.name()).isEqualTo("send-receipt");
    assertHas(first.arguments(), "[{id: 'dead-1', cents: 250}]");
    assertThat(first.attempts()).isEqualTo(3);
    assertThat(first.outcome()).isEqualTo(Outcome.ATTEMPTS_EXHAUSTED);
    assertThat(first.created()).isBefore(Instant.now());
    assertThat(first.lastFailure()).isEqualTo("java.io.IOException");
    List<String> later = deadLetters.list(first.id(), 10).stream().map(DeadLetter::id).toList();
    checkPages(first, later);

    assertThat(deadLetters.redrive(first.id())).isTrue();
    assertThat(deadLetters.discard(later.get(0))).isTrue();
    assertThat(deadLetters.redrive(later.get(0))).isFalse();
    actuator.expect(204, "POST deadletters/" + later.get(1));
    actuator.expect(204, "DELETE deadletters/" + later.get(2));
    actuator.expect(404, "POST deadletters/" + later.get(2));
    actuator.expect(404, "DELETE deadletters/" + later.get(2));

    await().until(this::isTableEmpty);
    assertThat(shop.sent())
        .containsExactlyInAnyOrder(
            "dead-1 at 2 as " + first.id(), "dead-3 at 2 as " + later.get(1));
  }

  private void checkPages(DeadLetter first, List<String> later) throws JSONException {
    String firstPage = actuator.expect(200, "GET deadletters?limit=1");
    assertHas(
        firstPage,
        """
        {next: '%1$s', deadLetters: [{id: '%1$s', name: 'send-receipt', attempts: 3, created: '%2$s',
          outcome: ATTEMPTS_EXHAUSTED, lastFailure: 'java.io.IOException'}]}
        """
            .formatted(first.id(), first.created()));
    assertThat(firstPage).doesNotContain("dead-1");

    String lastPage = actuator.expect(200, "GET deadletters?after=" + later.get(1));
    assertHas(lastPage, "{deadLetters: [{id: '%s'}]}".formatted(later.get(2)));
    assertThat(lastPage).doesNotContain("\"next\"");
    actuator.expect(400, "GET deadletters?limit=1001");
  }

  /** Inserts a row as the release wrote it, for a call that has failed once. */
  private void insert(String name, String id, boolean picked) {
    String data =
        """
        {"format":1,"arguments":[{"id":"old","cents":1}],"created":"2026-03-01T04:30:00.120Z",
         "attempts":1,"lastFailure":"java.io.IOException"}
        """;
    OffsetDateTime past = OffsetDateTime.now().minusSeconds(5);
    jdbc.update(
        """
        insert into outbox
          (task_name, task_instance, task_data, execution_time, picked, last_heartbeat, version)
        values (?, ?, ?, ?, ?, ?, 1)
        """,
        name,
        id,
        data.getBytes(UTF_8),
        past,
        picked,
        picked ? past : null);
  }

  private void send(String orderId) {
    try {
      shop.sendReceipt(new Order(orderId, 250));
    } catch (IOException e) {
      throw new UncheckedIOException("The call ran in place and was not stored", e);
    }
  }

  private double rows(String name, String state) {
    return actuator.gauge("retry.durable.calls", "name", name, "state", state);
  }

  private boolean isTableEmpty() {
    return jdbc.queryForList("select task_instance from outbox").isEmpty();
  }
}
