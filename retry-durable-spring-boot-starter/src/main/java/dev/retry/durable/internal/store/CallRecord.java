package dev.retry.durable.internal.store;

import static dev.retry.durable.internal.json.StoredJson.MAPPER;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.retry.Outcome;
import dev.retry.durable.DurableCall;
import dev.retry.internal.spi.AttemptCounts;
import dev.retry.internal.time.Durations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The JSON of one stored call. It is immutable, and a changed copy keeps the fields that this
 * version does not know. The manual's page on running durable calls describes each field.
 */
public final class CallRecord {

  private static final int LATEST_FORMAT = 2;
  private static final int HISTORY_LENGTH = 20;

  /** What is known of the last failure and of the call's end, beyond the first release's fields. */
  private static final List<String> FAILURE_FIELDS =
      List.of("causes", "status", "stackTrace", "reason", "committed");

  /** Any other field is kept as text, so that no number changes when the row is written again. */
  private static final Set<String> PARSED_FIELDS =
      Set.of(
          ("format created attempts cases firstAttempt elapsed countingSince putOff lost lastFailure outcome"
                  + " key line unique deadline keep notBefore trace carry history"
                  + " causes status stackTrace reason committed")
              .split(" ", -1));

  /** An attempt that has ended. */
  public record PastAttempt(
      int number,
      Instant started,
      Duration duration,
      @Nullable String failure,
      @Nullable Integer status)
      implements DurableCall.Attempt {}

  /**
   * What a row keeps of a failure.
   *
   * @param classes the names of the failure's class and of its causes' classes, the root last
   */
  public record Failure(
      List<String> classes, @Nullable String status, @Nullable String stackTrace) {

    /** The status if it is a number. That of gRPC is a name. */
    public @Nullable Integer numericStatus() {
      return status != null && status.matches("\\d{1,9}") ? Integer.valueOf(status) : null;
    }
  }

  private final ObjectNode json;

  private CallRecord(ObjectNode json) {
    this.json = json;
  }

  static CallRecord of(NewCall call) {
    boolean secondFormat = call.needsUpgradedTable() || !call.carried().isEmpty();
    ObjectNode json = fresh(secondFormat ? 2 : 1, call.arguments(), call.created());
    Instant deadline = call.deadline();
    putIfPresent(json, "key", call.key());
    putIfPresent(json, "line", call.line());
    if (call.unique()) {
      json.put("unique", true);
    }
    putIfPresent(json, "deadline", deadline == null ? null : RowStates.storable(deadline));
    putIfPresent(json, "keep", call.keep().isZero() ? null : call.keep());
    putIfPresent(json, "notBefore", call.due().isAfter(call.created()) ? call.due() : null);
    call.trace().forEach((key, value) -> json.withObjectProperty("trace").put(key, value));
    call.carried().forEach((key, value) -> json.withObjectProperty("carry").put(key, value));
    return new CallRecord(json);
  }

  private static ObjectNode fresh(int format, String arguments, Instant created) {
    ObjectNode json = MAPPER.createObjectNode().put("format", format);
    json.putRawValue("arguments", new RawValue(arguments)).put("created", created.toString());
    resetProgress(json);
    return json;
  }

  private static void resetProgress(ObjectNode json) {
    putCounts(json, AttemptCounts.NONE);
    json.putNull("firstAttempt");
    putClock(json, Duration.ZERO, null);
    json.put("putOff", 0).put("lost", 0).putNull("lastFailure").putNull("outcome");
    json.remove(FAILURE_FIELDS);
  }

  // Reading and writing.

  /**
   * Returns null if the row has a format that this version does not know. Bytes that are no row at
   * all are kept as one text where the arguments would be, which no method can take.
   */
  public static @Nullable CallRecord read(byte[] data) {
    try {
      ObjectNode json = RowJson.parse(data, PARSED_FIELDS);
      int format = json.required("format").asInt();
      boolean complete = json.hasNonNull("arguments") && json.hasNonNull("created");
      if (format > LATEST_FORMAT || (format > 1 && !complete)) {
        return null;
      }
      return complete ? new CallRecord(json).checked() : unreadable(data);
    } catch (IOException | RuntimeException damaged) {
      return unreadable(data);
    }
  }

  /**
   * Reads all but the arguments from the end of a row's JSON. Returns null if that is not enough,
   * and the whole row must be read.
   */
  public static @Nullable CallRecord readTail(byte[] tail) {
    try {
      return new CallRecord(RowJson.parse(RowJson.fromCreated(tail), PARSED_FIELDS)).checked();
    } catch (IOException | RuntimeException tooLittle) {
      return null;
    }
  }

  public static CallRecord unreadable(byte[] data) {
    String text = MAPPER.getNodeFactory().textNode(new String(data, UTF_8)).toString();
    return new CallRecord(fresh(1, text, Instant.EPOCH));
  }

  /** Parses each field that can be malformed, so that a damaged row is noticed when it is read. */
  private CallRecord checked() {
    created();
    firstAttempt();
    elapsedAt(Instant.EPOCH);
    outcome();
    deadline();
    keep();
    isDelayedAt(Instant.EPOCH);
    history();
    return this;
  }

  public byte[] write() {
    try {
      return MAPPER.writeValueAsBytes(json);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  // What was fixed when the call was stored.

  public String arguments() {
    return RowJson.verbatim(json.required("arguments"));
  }

  public Instant created() {
    return Instant.parse(json.required("created").asText());
  }

  public @Nullable String key() {
    return json.path("key").textValue();
  }

  /** The value of {@code orderedBy}. */
  public @Nullable String line() {
    return json.path("line").textValue();
  }

  public @Nullable Instant deadline() {
    return optional("deadline", Instant::parse);
  }

  public Duration keep() {
    return duration("keep");
  }

  /** Whether the call's {@code delay} has not passed yet. */
  public boolean isDelayedAt(Instant now) {
    Instant notBefore = optional("notBefore", Instant::parse);
    return notBefore != null && notBefore.isAfter(now);
  }

  public Map<String, String> trace() {
    return fields("trace", JsonNode::asText);
  }

  public Map<String, String> carried() {
    return fields("carry", JsonNode::asText);
  }

  /** Whether only the upgraded table can hold this call. */
  public boolean needsUpgradedTable() {
    return json.has("key") || json.has("line") || json.has("deadline") || json.has("keep");
  }

  // What has happened since.

  public AttemptCounts counts() {
    return new AttemptCounts(
        count(json.path("attempts")), Map.copyOf(fields("cases", CallRecord::count)));
  }

  /** The time that counts towards {@code give-up-after}. Another instance's clock may be ahead. */
  public Duration elapsedAt(Instant now) {
    Instant since = optional("countingSince", Instant::parse);
    Duration before = duration("elapsed");
    return since == null || now.isBefore(since)
        ? before
        : before.plus(Duration.between(since, now));
  }

  /** How often in a row the call was claimed and then put off without an attempt. */
  public int putOff() {
    return count(json.path("putOff"));
  }

  /** How often the row was found without a heartbeat since an attempt was last counted. */
  public int lost() {
    return count(json.path("lost"));
  }

  /** When the first attempt began. */
  public @Nullable Instant firstAttempt() {
    return optional("firstAttempt", Instant::parse);
  }

  /** The class of what was last thrown: by the fallback if that failed, or else by an attempt. */
  public @Nullable String lastFailure() {
    return json.path("lastFailure").textValue();
  }

  /** The last failure of an attempt. Of a row that the first release wrote, only its class. */
  public @Nullable Failure failure() {
    List<String> classes = new ArrayList<>();
    json.path("causes").forEach(name -> classes.add(name.asText()));
    String last = lastFailure();
    if (classes.isEmpty() && last != null) {
      classes.add(last);
    }
    return classes.isEmpty()
        ? null
        : new Failure(classes, json.path("status").textValue(), stackTrace());
  }

  public @Nullable String stackTrace() {
    return json.path("stackTrace").textValue();
  }

  /** Null until the call is dead or done. */
  public @Nullable Outcome outcome() {
    return optional("outcome", Outcome::valueOf);
  }

  /** Why the call is a dead letter, in words. */
  public @Nullable String reason() {
    return json.path("reason").textValue();
  }

  /** Whether the call is a dead letter because a failed attempt has committed something. */
  public boolean diedOfCommit() {
    return json.path("committed").asBoolean();
  }

  public List<PastAttempt> history() {
    List<PastAttempt> history = new ArrayList<>();
    for (JsonNode attempt : json.path("history")) {
      history.add(
          new PastAttempt(
              attempt.path("number").asInt(),
              Instant.parse(attempt.path("started").asText()),
              Duration.parse(attempt.path("duration").asText()),
              attempt.path("failure").textValue(),
              status(attempt)));
    }
    return history;
  }

  // Changed copies.

  /** Adds an attempt to the history, and keeps its failure if it had one. */
  public CallRecord attempted(PastAttempt attempt, @Nullable Failure failure) {
    CallRecord next =
        edit(
            copy -> {
              ArrayNode history = copy.withArrayProperty("history");
              while (history.size() >= HISTORY_LENGTH) {
                history.remove(0);
              }
              ObjectNode entry = history.addObject().put("number", attempt.number());
              entry.put("started", attempt.started().toString());
              entry.put("duration", attempt.duration().toString());
              putIfPresent(entry, "failure", attempt.failure());
              if (attempt.status() != null) {
                entry.put("status", attempt.status());
              }
              if (!copy.hasNonNull("firstAttempt")) {
                copy.put("firstAttempt", attempt.started().toString());
              }
            });
    return failure == null ? next : next.failedWith(failure);
  }

  public CallRecord failedWith(Failure failure) {
    return edit(
        copy -> {
          copy.remove(FAILURE_FIELDS).put("lastFailure", failure.classes().get(0));
          failure.classes().forEach(copy.putArray("causes")::add);
          putIfPresent(copy, "status", failure.status());
          putIfPresent(copy, "stackTrace", failure.stackTrace());
        });
  }

  /**
   * The call waits for its next attempt.
   *
   * @param countingSince from when more time is added to {@code elapsed}; null if none is
   */
  public CallRecord waiting(
      AttemptCounts counts, Duration elapsed, @Nullable Instant countingSince) {
    return edit(
        copy -> {
          putCounts(copy, counts);
          putClock(copy, elapsed, countingSince);
          copy.put("putOff", 0).put("lost", 0);
        });
  }

  /** No time from this moment until the next attempt counts towards {@code give-up-after}. */
  public CallRecord heldSince(Instant moment) {
    return edit(copy -> putClock(copy, elapsedAt(moment), null));
  }

  public CallRecord putOffAt(Instant now) {
    return heldSince(now).edit(copy -> copy.put("putOff", putOff() + 1));
  }

  /** The attempt that sent this heartbeat has sent none since. */
  public CallRecord lostAfter(Instant heartbeat) {
    return edit(
        copy -> {
          for (String field : List.of("firstAttempt", "countingSince")) {
            if (!copy.hasNonNull(field)) {
              copy.put(field, heartbeat.toString());
            }
          }
          copy.put("putOff", 0).put("lost", lost() + 1);
        });
  }

  /** A virtual clock has skipped a wait, which brings the deadline nearer by as much. */
  public CallRecord skipping(Duration wait) {
    Instant deadline = deadline();
    return deadline == null
        ? this
        : edit(copy -> copy.put("deadline", RowStates.storable(deadline.minus(wait)).toString()));
  }

  /**
   * The call is a dead letter.
   *
   * @param fallbackFailure the class of what the fallback threw, if it threw something of its own
   */
  public CallRecord dead(
      AttemptCounts counts,
      Outcome outcome,
      String reason,
      boolean ofCommit,
      @Nullable String fallbackFailure) {
    return ended(counts, outcome)
        .edit(
            copy -> {
              putIfPresent(copy, "lastFailure", fallbackFailure);
              copy.put("reason", reason);
              if (ofCommit) {
                copy.put("committed", true);
              }
            });
  }

  /** The call has succeeded, or its fallback has answered the given outcome. */
  public CallRecord done(AttemptCounts counts, Outcome outcome) {
    return ended(counts, outcome).edit(copy -> copy.remove(FAILURE_FIELDS));
  }

  private CallRecord ended(AttemptCounts counts, Outcome outcome) {
    return waiting(counts, duration("elapsed"), null)
        .edit(copy -> copy.put("outcome", outcome.name()));
  }

  /** The counts begin afresh and the deadline is lifted. The history stays. */
  CallRecord redriven() {
    return edit(copy -> resetProgress(copy.remove(List.of("deadline", "notBefore"))));
  }

  CallRecord withoutDelay() {
    return edit(copy -> copy.remove("notBefore"));
  }

  private CallRecord edit(Consumer<ObjectNode> change) {
    ObjectNode copy = json.deepCopy();
    change.accept(copy);
    return new CallRecord(copy);
  }

  private static void putCounts(ObjectNode json, AttemptCounts counts) {
    ObjectNode cases = json.put("attempts", counts.attempts()).putObject("cases");
    counts.cases().forEach(cases::put);
  }

  private static void putClock(ObjectNode json, Duration elapsed, @Nullable Instant since) {
    json.put("elapsed", elapsed.toString());
    json.put("countingSince", since == null ? null : since.toString());
  }

  private static void putIfPresent(ObjectNode json, String field, @Nullable Object value) {
    if (value != null) {
      json.put(field, value.toString());
    }
  }

  private <T> @Nullable T optional(String field, Function<String, T> parse) {
    return json.hasNonNull(field) ? parse.apply(json.get(field).asText()) : null;
  }

  /** A duration that was edited to beyond 292 years must not make a sum overflow. */
  private Duration duration(String field) {
    Duration read = optional(field, Duration::parse);
    return read == null ? Duration.ZERO : Duration.ofNanos(Durations.nanos(read));
  }

  private <T> Map<String, T> fields(String object, Function<JsonNode, T> read) {
    Map<String, T> fields = new LinkedHashMap<>();
    json.path(object)
        .properties()
        .forEach(one -> fields.put(one.getKey(), read.apply(one.getValue())));
    return fields;
  }

  /** A count that was edited to below zero must not lift the call's limit. */
  private static int count(JsonNode number) {
    return Math.max(0, number.asInt());
  }

  private static @Nullable Integer status(JsonNode parent) {
    return parent.hasNonNull("status") ? parent.get("status").asInt() : null;
  }
}
