package dev.retry.durable;

import static dev.retry.durable.fixture.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.spring.Retries;
import dev.retry.spring.RetryCustomizer;
import dev.retry.spring.RetrySettings;
import dev.retry.spring.Retryable;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The limits under {@code retry.defaults} do not end or strand calls that are in the table. */
class InheritedLimitsTest extends InOneApp {

  static class Mail {
    private final AtomicInteger sent = new AtomicInteger();

    @Durable("mail")
    @Retryable("mail")
    public void send(int failures) {
      if (Retries.currentAttempt() <= failures) {
        throw new IllegalStateException("down");
      }
      sent.incrementAndGet();
    }

    public int sent() {
      return sent.get();
    }
  }

  @Test
  void aStoredCallOutlastsTheInheritedAttemptsAndAnOverrideOfThem() {
    Mail mail =
        start(
                Mail.class,
                "retry.defaults.max-attempts=3",
                "retry.defaults.give-up-after=1ms",
                "retry.strategies.mail.type=always",
                "retry.strategies.mail.give-up-after=24h")
            .getBean(Mail.class);
    app.getBean(RetrySettings.class).override("default", "max-attempts", "1");

    mail.send(5);

    awaitNoRows();
    assertThat(mail.sent()).isOne();
  }

  @Test
  void aRetryAfterOfDecadesMakesCallsDueInADayWithOneWarning() {
    RetryCustomizer decades =
        (name, builder) ->
            builder.retryAfter(failure -> Optional.of(Duration.ofSeconds(999_999_999)));
    Mail mail =
        start(
                Mail.class,
                decades,
                "retry.defaults.max-retry-after=1s",
                "retry.strategies.mail.max-attempts=3")
            .getBean(Mail.class);

    mail.send(1);
    mail.send(1);

    String dueInADay =
        "retry_calls where datediff(minute, current_timestamp, execution_time) between 1430 and 1440";
    eventually(() -> assertThat(db.count(dueInADay)).isEqualTo(2));
    assertThat(warnings.all).filteredOn(line -> line.contains("Retry-After")).hasSize(1);
  }

  @Test
  void callsThatAlwaysFailDoNotStrandTheOthersBehindAnInheritedBudget() {
    Mail mail =
        start(
                Mail.class,
                "retry.defaults.budget=10%",
                "retry.defaults.budget-tokens=1",
                "retry.strategies.mail.type=always",
                "retry.strategies.mail.max-attempts=3")
            .getBean(Mail.class);

    for (int call = 0; call < 12; call++) {
      mail.send(call < 10 ? Integer.MAX_VALUE : 1);
    }

    eventually(() -> assertThat(letters().list(20)).hasSize(10));
    eventually(() -> assertThat(mail.sent()).isEqualTo(2));
  }
}
