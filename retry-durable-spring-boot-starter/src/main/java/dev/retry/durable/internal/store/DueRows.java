package dev.retry.durable.internal.store;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * The statements that find and claim due rows. A claim names the {@link Queue} that it takes from,
 * so a row that cannot run is not touched.
 */
public final class DueRows {

  /** How many more rows than it needs a claim looks at, in case other instances take some. */
  private static final int SPARE_CANDIDATES = 16;

  /**
   * The rows of one name, key and stage, which are claimed in the order in which they fall due.
   *
   * @param keyColumn what {@link KeyColumn} made of the key, or null for calls without a key
   */
  public record Queue(String name, @Nullable String keyColumn, Stage stage) {}

  /**
   * The queues that have due rows in one span of time.
   *
   * @param end the end of that span, where the next one begins
   */
  public record Span(List<Queue> queues, Instant end, boolean isLast) {}

  /** A row whose attempt has stopped sending heartbeats. */
  public record Silent(StoredRow row, Instant lastHeartbeat) {}

  private record Selection(String where, List<Object> values, String order) {}

  private final CallTable table;
  private final Database database;
  private final String instance;

  /** The instance's name goes into {@code picked_by}. */
  public DueRows(CallTable table, String instance) {
    this.table = table;
    this.database = table.database();
    this.instance = instance.substring(0, Math.min(instance.length(), 50));
  }

  // Finding.

  /** Looks at about so many rows that fell due after {@code from}, and not after {@code to}. */
  public Span scan(Instant from, Instant to, int rows) {
    String between = " from " + table.name() + " where execution_time > ? and execution_time <= ?";
    return database.alone(
        jdbc -> {
          Span span =
              jdbc.query(
                      "select count(*), max(execution_time) as latest from (select execution_time"
                          + between
                          + " order by execution_time"
                          + table.limit(rows)
                          + ") due",
                      table.values(from, to),
                      (row, number) ->
                          new Span(
                              List.of(),
                              Objects.requireNonNullElse(table.instant(row, "latest"), from),
                              row.getInt(1) < rows))
                  .get(0);
          return span.end().equals(from)
              ? new Span(List.of(), to, true)
              : new Span(queues(jdbc, between, from, span.end()), span.end(), span.isLast());
        });
  }

  private List<Queue> queues(JdbcTemplate jdbc, String between, Instant from, Instant to) {
    boolean keyed = table.isUpgraded();
    String columns = "task_name, consecutive_failures" + (keyed ? ", call_key" : "");
    List<Integer> foreignStages = new ArrayList<>();
    List<Queue> queues =
        jdbc.query(
            "select %s%s and picked = ? group by %s order by min(execution_time)"
                .formatted(columns, between, columns),
            table.values(from, to, false),
            (row, number) -> {
              int column = row.getInt(2);
              Stage stage = Stage.of(column);
              if (!row.wasNull() && !Objects.equals(stage.column(), column)) {
                foreignStages.add(column);
                stage = Stage.FIRST_ATTEMPT;
              }
              return new Queue(row.getString(1), keyed ? row.getString(3) : null, stage);
            });
    // No claim would ever select a row into which another tool has written a number of its own.
    for (int foreign : foreignStages) {
      jdbc.update(
          "update "
              + table.name()
              + " set consecutive_failures = null where consecutive_failures = ?",
          foreign);
    }
    return queues;
  }

  /** The names that have calls whose deadline has passed. */
  public List<String> namesWithExpiredCalls(Instant now) {
    return database.alone(
        jdbc ->
            jdbc.query(
                "select task_name from %s where deadline <= ? and picked = ? group by picked, task_name"
                    .formatted(table.name()),
                table.values(now, false),
                (row, number) -> row.getString(1)));
  }

  /** The key that a column stands for. Returns the column itself if no row tells. */
  public String keyOf(String name, String keyColumn) {
    if (!KeyColumn.isDigest(keyColumn)) {
      return keyColumn;
    }
    List<byte[]> found =
        database.alone(
            jdbc ->
                jdbc.query(
                    "select task_data from %s where call_key = ? and task_name = ?%s"
                        .formatted(table.name(), table.limit(1)),
                    table.values(keyColumn, name),
                    (row, number) -> Objects.requireNonNullElse(row.getBytes(1), new byte[0])));
    CallRecord record = found.isEmpty() ? null : CallRecord.read(found.get(0));
    return Objects.requireNonNullElse(record == null ? null : record.key(), keyColumn);
  }

  /** Whether a queue has a row that has been due since the given time. */
  public boolean hasRowDueSince(Queue queue, Instant since) {
    return !database.alone(jdbc -> ids(jdbc, dueIn(queue, since), 1)).isEmpty();
  }

  /** The running rows whose last heartbeat is not after the given time. */
  public List<Silent> silentSince(Instant since) {
    return database.alone(
        jdbc ->
            jdbc.query(
                "select %s, last_heartbeat from %s where last_heartbeat <= ? and picked = ? order by last_heartbeat"
                    .formatted(table.columns(), table.name()),
                table.values(since, true),
                (row, number) ->
                    new Silent(
                        table.row(row, number),
                        Objects.requireNonNull(table.instant(row, "last_heartbeat")))));
  }

  // Changing.

  /** Claims at most so many due rows of a queue, the oldest first. */
  public List<StoredRow> claim(Queue queue, Instant now, int limit) {
    return claim(queue.name(), dueIn(queue, now), limit);
  }

  /** Claims calls whose deadline has passed, whether they are due, held or behind others. */
  public List<StoredRow> claimExpired(String name, Instant now, int limit) {
    return claim(
        name,
        new Selection(
            "deadline <= ? and picked = ? and task_name = ?",
            List.of(now, false, name),
            "deadline"),
        limit);
  }

  private List<StoredRow> claim(String name, Selection selection, int limit) {
    var columns =
        new Columns()
            .set("picked", true)
            .set("picked_by", instance)
            .set("last_heartbeat", Instant.now())
            .compute("version", "version + 1");
    return database.withoutWaiting(
        jdbc ->
            database.isPostgres()
                ? jdbc.query(
                    updateOnPostgres(selection, limit, columns) + " returning " + table.columns(),
                    table.values(join(selection.values(), List.of(columns.values()))),
                    table::row)
                : updateOneByOne(jdbc, name, selection, limit, columns, table.columns()));
  }

  /** Moves at most so many due retries to {@link Stage#HELD_RETRY}, and returns how many. */
  public int markHeld(Queue retries, Instant now, int limit) {
    Selection selection = dueIn(retries, now);
    var columns =
        new Columns()
            .set("consecutive_failures", Stage.HELD_RETRY.column())
            .compute("version", "version + 1");
    return database.withoutWaiting(
        jdbc ->
            database.isPostgres()
                ? jdbc.update(
                    updateOnPostgres(selection, limit, columns),
                    table.values(join(selection.values(), List.of(columns.values()))))
                : updateOneByOne(
                        jdbc, retries.name(), selection, limit, columns, table.columnsWithoutData())
                    .size());
  }

  /** Deletes at most so many finished calls whose {@code keep} is over, and returns how many. */
  public int purge(Instant now, int limit) {
    return database.withoutWaiting(
        jdbc -> {
          List<StoredRow> over =
              jdbc.query(
                  "select %s from %s where keep_until <= ? order by keep_until%s"
                      .formatted(table.columnsWithoutData(), table.name(), table.limit(limit)),
                  table.values(now),
                  table::row);
          return (int) over.stream().filter(row -> table.deleteUnlessLocked(jdbc, row)).count();
        });
  }

  private String updateOnPostgres(Selection selection, int limit, Columns columns) {
    return "with chosen as (select task_name as chosen_name, task_instance as chosen_id"
        + from(selection, limit)
        + table.skipLocked()
        + ") "
        + columns.update(table.name())
        + " from chosen where task_name = chosen_name and task_instance = chosen_id";
  }

  /**
   * Finds candidates without a lock, and then locks each by its primary key. On MySQL, locking a
   * range would also lock its gaps, and so keep callers from storing calls.
   */
  private List<StoredRow> updateOneByOne(
      JdbcTemplate jdbc,
      String name,
      Selection selection,
      int limit,
      Columns columns,
      String read) {
    List<StoredRow> updated = new ArrayList<>();
    for (Candidate candidate : ids(jdbc, selection, limit + SPARE_CANDIDATES)) {
      StoredRow row = table.lockUnlessLocked(jdbc, read, name, candidate.id());
      if (row != null && row.version() == candidate.version() && table.update(jdbc, row, columns)) {
        updated.add(row.claimed());
      }
      if (updated.size() == limit) {
        break;
      }
    }
    return updated;
  }

  private record Candidate(String id, long version) {}

  private List<Candidate> ids(JdbcTemplate jdbc, Selection selection, int limit) {
    return jdbc.query(
        "select task_instance, version" + from(selection, limit),
        table.values(selection.values().toArray()),
        (row, number) -> new Candidate(row.getString(1), row.getLong(2)));
  }

  private String from(Selection selection, int limit) {
    return " from "
        + table.name()
        + " where "
        + selection.where()
        + " order by "
        + selection.order()
        + table.limit(limit);
  }

  private Selection dueIn(Queue queue, Instant now) {
    Integer stage = queue.stage().column();
    String key = queue.keyColumn();
    if (database.isPostgres() && table.isUpgraded()) {
      // Only the index retry_calls_turn has these expressions. So the planner cannot choose the
      // index of all due rows, which would lead through every other queue's backlog.
      String time = "(execution_time at time zone 'UTC')";
      return new Selection(
          "not picked and task_name = ? and coalesce(call_key, '') = ? and coalesce(consecutive_failures, 0) = ? and "
              + time
              + " <= (?::timestamptz at time zone 'UTC')",
          List.of(queue.name(), key == null ? "" : key, stage == null ? 0 : stage, now),
          time);
    }
    List<Object> values = new ArrayList<>(List.of(queue.name(), false, now));
    String where =
        "task_name = ? and picked = ? and execution_time <= ?"
            + matching("consecutive_failures", stage, values)
            + (table.isUpgraded() ? matching("call_key", key, values) : "");
    // H2 reads an index in order only if the query names all of its columns.
    boolean wholeIndex = database.isH2() && table.isUpgraded();
    return new Selection(
        where,
        values,
        (wholeIndex ? "task_name, call_key, consecutive_failures, " : "") + "execution_time");
  }

  private static String matching(String column, @Nullable Object value, List<Object> values) {
    if (value == null) {
      return " and " + column + " is null";
    }
    values.add(value);
    return " and " + column + " = ?";
  }

  private static Object[] join(Collection<?> first, Collection<?> second) {
    return Stream.concat(first.stream(), second.stream()).toArray();
  }
}
