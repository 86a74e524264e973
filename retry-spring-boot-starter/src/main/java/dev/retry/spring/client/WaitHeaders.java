package dev.retry.spring.client;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Parses the response headers in which a server asks for a wait. */
final class WaitHeaders {

  private static final DateTimeFormatter ASCTIME =
      DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss uuuu", Locale.US).withZone(ZoneOffset.UTC);

  private WaitHeaders() {}

  /** Parses a header that holds milliseconds. Returns null if it is absent or unreadable. */
  static @Nullable Duration millis(@Nullable String header) {
    return header != null && header.strip().matches("\\d+(\\.\\d+)?")
        ? Duration.ofMillis((long) Math.ceil(Double.parseDouble(header)))
        : null;
  }

  /**
   * Parses {@code Retry-After}, which holds seconds or a date in one of three forms (RFC 9110,
   * section 10.2.3). Returns null if the value is unreadable or the date has passed.
   */
  static @Nullable Duration retryAfter(String header, Instant now) {
    String value = header.strip();
    if (!value.isEmpty() && value.chars().allMatch(c -> c >= '0' && c <= '9')) {
      // The cast turns a number that is too large into Long.MAX_VALUE.
      return Duration.ofSeconds((long) Double.parseDouble(value));
    }
    for (DateTimeFormatter form :
        List.of(DateTimeFormatter.RFC_1123_DATE_TIME, rfc850(now), ASCTIME)) {
      try {
        Duration wait = Duration.between(now, form.parse(value, Instant::from));
        return wait.isNegative() ? null : wait;
      } catch (DateTimeException otherForm) {
        // The date may be in the next form.
      }
    }
    return null;
  }

  /** A two-digit year that would be more than 50 years ahead is in the past (section 5.6.7). */
  private static DateTimeFormatter rfc850(Instant now) {
    return new DateTimeFormatterBuilder()
        .appendPattern("EEEE, dd-MMM-")
        .appendValueReduced(ChronoField.YEAR, 2, 2, now.atZone(ZoneOffset.UTC).getYear() - 49)
        .appendPattern(" HH:mm:ss 'GMT'")
        .toFormatter(Locale.US)
        .withZone(ZoneOffset.UTC);
  }
}
