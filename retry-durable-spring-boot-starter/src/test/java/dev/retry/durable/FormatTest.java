package dev.retry.durable;

import static dev.retry.durable.fixture.Apps.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.retry.FinishedCall;
import dev.retry.Outcome;
import dev.retry.spring.Retryable;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;

/** Every later build must run the rows in {@code format-1}. Never change one. */
class FormatTest extends InOneApp {

  enum Channel {
    EMAIL
  }

  record Order(String id, BigDecimal total, int items, OffsetDateTime placed, List<String> tags) {}

  private static final Order ORDER =
      new Order(
          "A-1",
          new BigDecimal("19.90"),
          2,
          OffsetDateTime.parse("2026-03-01T10:00:00+05:30"),
          List.of("gift"));

  static class Receipts {
    private final List<Order> sent = new CopyOnWriteArrayList<>();

    @Durable("send-receipt")
    @Retryable("calls")
    public void send(Order order, Channel channel) {
      sent.add(order);
    }

    public List<Order> sent() {
      return sent;
    }
  }

  private static String fixture(String name) throws IOException {
    return new ClassPathResource("format-1/" + name + ".json").getContentAsString(UTF_8).strip();
  }

  @Test
  void aNewRowIsWrittenInFormat1() throws IOException {
    start(Receipts.class, "retry.durable.threads=0")
        .getBean(Receipts.class)
        .send(ORDER, Channel.EMAIL);
    assertThat(db.data().get(0).replaceFirst("(?<=created\":\")[^\"]+", "2026-03-01T04:30:00.120Z"))
        .isEqualTo(fixture("fresh"));
  }

  @Test
  void rowsOfFormat1RunWithTheirCountsWhateverFieldsHaveComeOrGone() throws IOException {
    Receipts receipts = start(Receipts.class).getBean(Receipts.class);
    for (String name : List.of("fresh", "retried", "lost", "other-fields")) {
      db.insert("send-receipt", fixture(name));
    }
    awaitFinished(4);
    assertThat(receipts.sent())
        .containsExactlyInAnyOrder(
            ORDER, ORDER, ORDER, new Order("A-1", ORDER.total(), 0, null, null));
    assertThat(script.finished)
        .extracting(FinishedCall::attempts)
        .containsExactlyInAnyOrder(1, 6, 3, 1);
  }

  @Test
  void aDeadLetterOfFormat1CanBeRedrivenAndALaterOneIsLeftAlone() throws IOException {
    Receipts receipts = start(Receipts.class).getBean(Receipts.class);
    String id = db.insert("parked", fixture("dead"));
    String later = db.insert("parked", "{\"format\":2}");
    db.jdbc.update(
        "update retry_calls set task_name = 'send-receipt', execution_time = '9999-01-01 00:00:00+00'");
    assertThat(letters().list(2))
        .filteredOn(letter -> letter.id().equals(id))
        .singleElement()
        .extracting(
            DeadLetter::attempts, DeadLetter::outcome, DeadLetter::created, DeadLetter::lastFailure)
        .containsExactly(
            3,
            Outcome.ATTEMPTS_EXHAUSTED,
            Instant.parse("2026-03-01T04:30:00.120Z"),
            "java.io.IOException");
    assertThatIllegalStateException()
        .isThrownBy(() -> letters().redrive(later))
        .withMessageContaining("later version");
    assertThat(letters().redrive(id)).isTrue();
    eventually(() -> assertThat(db.data()).containsExactly("{\"format\":2}"));
    assertThat(receipts.sent()).containsExactly(ORDER);
  }
}
