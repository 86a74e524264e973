package dev.retry.spring.client;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RetryAfterTest {

  private static final Instant NOW = Instant.parse("1994-11-06T08:49:30Z");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "7",
        " 007 ",
        "Sun, 06 Nov 1994 08:49:37 GMT",
        "Sunday, 06-Nov-94 08:49:37 GMT",
        "Sun Nov  6 08:49:37 1994"
      })
  void secondsAndTheThreeDateFormsAreRead(String value) {
    assertThat(WaitHeaders.retryAfter(value, NOW)).isEqualTo(ofSeconds(7));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " ",
        "-1",
        "+1",
        "1.5",
        "1e3",
        "2, 2",
        "2s",
        "NaN",
        "٣",
        "soon",
        "Sun, 06 Nov 1994 08:49:29 GMT",
        "Sun, 32 Nov 1994 08:49:37 GMT",
        "Sun, 06 Nov 99999999999 08:49:37 GMT"
      })
  void anUnreadableOrPastValueIsIgnored(String value) {
    assertThat(WaitHeaders.retryAfter(value, NOW)).isNull();
  }

  @Test
  void aHugeValueSaturates() {
    assertThat(WaitHeaders.retryAfter("9".repeat(5000), NOW)).isEqualTo(ofSeconds(Long.MAX_VALUE));
  }

  @Test
  void aTwoDigitYearIsAtMostFiftyYearsAhead() {
    assertThat(WaitHeaders.retryAfter("Sunday, 06-Nov-44 08:49:37 GMT", NOW))
        .isGreaterThan(Duration.ofDays(50 * 365));
    assertThat(WaitHeaders.retryAfter("Tuesday, 06-Nov-45 08:49:37 GMT", NOW)).isNull();
  }

  @Property(seed = "9110", tries = 300)
  void everyFormOfEveryComingDateGivesTheTimeUntilThen(
      @ForAll @LongRange(max = 1_500_000_000) long seconds) {
    ZonedDateTime then = NOW.plusSeconds(seconds).atZone(ZoneOffset.UTC);
    for (String form :
        List.of(
            "%1$ta, %1$td %1$tb %1$tY %1$tT GMT",
            "%1$tA, %1$td-%1$tb-%1$ty %1$tT GMT", "%1$ta %1$tb %1$2te %1$tT %1$tY")) {
      assertThat(WaitHeaders.retryAfter(String.format(Locale.US, form, then), NOW))
          .isEqualTo(ofSeconds(seconds));
    }
  }

  @Property(seed = "9110", tries = 500)
  void noValueThrowsOrGivesANegativeWait(
      @ForAll @Chars({'0', '9', '-', ' ', ',', ':', 'e', 'S'}) String noise,
      @ForAll boolean inDate) {
    Duration wait =
        WaitHeaders.retryAfter(inDate ? "Sun, 06 Nov " + noise + " 08:49:37 GMT" : noise, NOW);
    assertThat(wait == null || !wait.isNegative()).isTrue();
  }
}
