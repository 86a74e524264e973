package dev.retry.durable.internal.store;

import static dev.retry.durable.internal.json.StoredJson.MAPPER;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.retry.Outcome;
import dev.retry.internal.spi.AttemptCounts;
import dev.retry.internal.time.Durations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The JSON of one stored call.
 *
 * @param arguments kept as text, so that no number changes when the row is written again
 * @param elapsed towards {@code give-up-after}, up to {@code countingSince}
 * @param countingSince null while no time counts
 * @param putOff how often in a row the call was put off
 * @param lost how often in a row it was found without a heartbeat, since an attempt was counted
 * @param outcome only a dead letter has one
 */
public record CallRecord(
    String arguments,
    Instant created,
    AttemptCounts tally,
    @Nullable Instant firstAttempt,
    Duration elapsed,
    @Nullable Instant countingSince,
    int putOff,
    int lost,
    @Nullable String lastFailure,
    @Nullable Outcome outcome) {

  private static final int FORMAT = 1;

  public static CallRecord fresh(String arguments, Instant created) {
    return new CallRecord(
        arguments, created, AttemptCounts.NONE, null, Duration.ZERO, null, 0, 0, null, null);
  }

  /** Another instance's clock may be ahead of ours. */
  public Duration elapsedAt(Instant now) {
    return countingSince == null || now.isBefore(countingSince)
        ? elapsed
        : elapsed.plus(Duration.between(countingSince, now));
  }

  public CallRecord failed(
      AttemptCounts counted,
      Throwable failure,
      Instant began,
      Duration total,
      @Nullable Instant since) {
    return new CallRecord(
        arguments, created, counted, first(began), total, since, 0, 0, nameOf(failure), null);
  }

  public CallRecord putOffAt(Instant now) {
    return new CallRecord(
        arguments,
        created,
        tally,
        firstAttempt,
        elapsedAt(now),
        null,
        putOff + 1,
        lost,
        lastFailure,
        null);
  }

  public CallRecord lostAfter(Instant heartbeat) {
    Instant since = countingSince == null ? heartbeat : countingSince;
    return new CallRecord(
        arguments,
        created,
        tally,
        first(heartbeat),
        elapsed,
        since,
        0,
        lost + 1,
        lastFailure,
        null);
  }

  public CallRecord dead(AttemptCounts counted, @Nullable Throwable failure, Outcome end) {
    String last = failure == null ? lastFailure : nameOf(failure);
    return new CallRecord(
        arguments, created, counted, firstAttempt, elapsed, null, 0, 0, last, end);
  }

  private Instant first(Instant otherwise) {
    return firstAttempt == null ? otherwise : firstAttempt;
  }

  private static String nameOf(Throwable failure) {
    return failure.getClass().getName();
  }

  public byte[] write() {
    ObjectNode json = MAPPER.createObjectNode().put("format", FORMAT);
    json.putRawValue("arguments", new RawValue(arguments))
        .putPOJO("created", created)
        .put("attempts", tally.attempts())
        .putPOJO("cases", tally.cases())
        .putPOJO("firstAttempt", firstAttempt)
        .putPOJO("elapsed", elapsed)
        .putPOJO("countingSince", countingSince)
        .put("putOff", putOff)
        .put("lost", lost)
        .put("lastFailure", lastFailure)
        .put("outcome", outcome == null ? null : outcome.name());
    try {
      return MAPPER.writeValueAsBytes(json);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  /**
   * Null if it has a later format. Bytes that are no row at all are kept as one text where the
   * arguments would be, which no method can take.
   */
  public static @Nullable CallRecord read(byte[] data) {
    try {
      return parse(data);
    } catch (IOException | RuntimeException damaged) {
      return unreadable(data);
    }
  }

  public static CallRecord unreadable(byte[] data) {
    return fresh(
        MAPPER.getNodeFactory().textNode(new String(data, UTF_8)).toString(), Instant.EPOCH);
  }

  private static @Nullable CallRecord parse(byte[] data) throws IOException {
    ObjectNode json = MAPPER.createObjectNode();
    try (JsonParser parser = MAPPER.createParser(data)) {
      parser.nextToken();
      for (String field; (field = parser.nextFieldName()) != null; ) {
        if (parser.nextToken() != JsonToken.VALUE_NULL) {
          json.set(
              field,
              field.equals("arguments")
                  ? json.textNode(verbatim(parser, data))
                  : MAPPER.readTree(parser));
        }
      }
    }
    if (json.required("format").asInt() > FORMAT) {
      return null;
    }
    Map<String, Integer> cases = new HashMap<>();
    json.path("cases").properties().forEach(one -> cases.put(one.getKey(), count(one.getValue())));
    return new CallRecord(
        json.required("arguments").asText(),
        Instant.parse(json.required("created").asText()),
        new AttemptCounts(count(json.path("attempts")), Map.copyOf(cases)),
        optional(json, "firstAttempt", Instant::parse),
        Duration.ofNanos(Durations.nanos(Duration.parse(json.path("elapsed").asText("PT0S")))),
        optional(json, "countingSince", Instant::parse),
        count(json.path("putOff")),
        count(json.path("lost")),
        json.path("lastFailure").textValue(),
        optional(json, "outcome", Outcome::valueOf));
  }

  /** One that was edited to below zero must not lift the call's limit. */
  private static int count(JsonNode number) {
    return Math.max(0, number.asInt());
  }

  private static String verbatim(JsonParser parser, byte[] data) throws IOException {
    int from = (int) parser.currentTokenLocation().getByteOffset();
    parser.skipChildren().finishToken();
    return new String(data, from, (int) parser.currentLocation().getByteOffset() - from, UTF_8);
  }

  private static <T> @Nullable T optional(JsonNode json, String field, Function<String, T> parse) {
    return json.has(field) ? parse.apply(json.get(field).asText()) : null;
  }
}
