package dev.retry.spring.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A line to a real server that is cut, with any manager. */
interface ServerCases {

  static void bookAndLoseTheNextAnswer(Shop shop) {
    shop.book();
    if (Shop.isFirstAttempt()) {
      shop.database.relay.loseNextAnswer();
    }
  }

  @Test
  default void aCommitThatWasAppliedButNotAnsweredIsAHardStop(Shop shop) {
    shop.stopped(() -> shop.orders.place(() -> bookAndLoseTheNextAnswer(shop)));

    assertThat(shop.bookings()).containsExactly(1);
    assertThat(shop.warnings()).singleElement().asString().contains("may have been applied");
  }

  @Test
  default void aCalleesUnansweredCommitIsRepeatedWithAWarning(Shop shop) throws Exception {
    shop.orders.plain(() -> shop.audit.send(() -> bookAndLoseTheNextAnswer(shop)));

    assertThat(shop.bookings()).containsExactly(1, 2);
    assertThat(shop.warnings())
        .singleElement()
        .asString()
        .contains("Audit.send may have committed");
  }

  @Test
  default void aConnectionThatIsLostBeforeTheCommitIsRetried(Shop shop) throws Exception {
    shop.orders.place(
        () -> {
          bookAndLoseTheNextAnswer(shop);
          shop.jdbc.execute("select 1");
        });

    assertThat(shop.bookings()).containsExactly(2);
    assertThat(shop.warnings()).isEmpty();
  }
}
