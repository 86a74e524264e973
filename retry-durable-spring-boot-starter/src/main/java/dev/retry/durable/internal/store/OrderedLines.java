package dev.retry.durable.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Keeps the calls of a line in order, across instances.
 *
 * <p>A call joins its line at a position that the database gives out, and on a date that never
 * comes. {@link #advance} makes the first call the line's head, which is due. A unique index on
 * {@code line_head} lets a line have only one head, so anybody may advance any line at any time.
 * Whoever changes a line advances it after the commit, and {@link #withoutHead} finds the lines of
 * an instance that died in between.
 */
public final class OrderedLines {

  static final String PLACEHOLDER = "~";

  /** The calls of one name that have the same value in the column {@code line_key}. */
  public record Line(String name, String lineKey) {}

  /** A call that has just become due, with the key of its limits. */
  public record Head(@Nullable String keyColumn) {}

  private record First(String id, long version, boolean picked, Head head) {}

  private final CallTable table;
  private final Database database;

  public OrderedLines(CallTable table) {
    this.table = table;
    this.database = table.database();
  }

  /** Adds the columns that put a row at the end of a line, if any, and returns the line's key. */
  @Nullable String join(JdbcTemplate jdbc, @Nullable String line, Columns columns) {
    if (line == null) {
      return null;
    }
    String lineKey = KeyColumn.of(line);
    columns.set("line_key", lineKey).set("execution_time", RowStates.BEHIND);
    String positions = table.positions();
    if (database.isMySql()) {
      columns.set("line_position", nextAutoIncrement(jdbc, positions));
    } else if (database.isPostgres()) {
      columns.compute("line_position", "nextval('" + positions.replace("'", "''") + "')");
    } else {
      columns.compute("line_position", "next value for " + positions);
    }
    return lineKey;
  }

  /** MySQL has no sequences, so a table that stays empty does the counting. */
  private static long nextAutoIncrement(JdbcTemplate jdbc, String positions) {
    // The application may yet ask its connection for the id of its own last insert.
    Object callersId = jdbc.queryForObject("select last_insert_id()", Object.class);
    jdbc.update("insert into " + positions + " values (null)");
    long position =
        Objects.requireNonNull(jdbc.queryForObject("select last_insert_id()", Long.class));
    jdbc.update("delete from " + positions + " where line_position = ?", position);
    jdbc.queryForList("select last_insert_id(?)", callersId);
    return position;
  }

  /**
   * Makes the first call of a line due, unless the line has a head. It works on a connection of its
   * own, since it must see every commit so far. Returns null if it changed nothing.
   */
  public @Nullable Head advance(Line line) {
    try {
      return database.withoutWaiting(
          jdbc -> database.isPostgres() ? advanceInOneStatement(jdbc, line) : advance(jdbc, line));
    } catch (DuplicateKeyException | ConcurrencyFailureException anotherWasQuicker) {
      return null;
    }
  }

  /** A first call that is picked without being the head is ending at its deadline. */
  private @Nullable Head advance(JdbcTemplate jdbc, Line line) {
    List<First> found =
        jdbc.query(
            "select task_instance, version, picked, call_key" + firstUnlessHead(),
            table.values(line.lineKey(), line.name(), line.lineKey(), line.name()),
            (row, number) ->
                new First(
                    row.getString(1),
                    row.getLong(2),
                    row.getBoolean(3),
                    new Head(row.getString(4))));
    First first = found.isEmpty() ? null : found.get(0);
    return first != null
            && !first.picked()
            && table.updateUnlessLocked(jdbc, line.name(), first.id(), first.version(), head(line))
        ? first.head()
        : null;
  }

  /**
   * The lock is taken in an outer query, because skipping a locked row must not pick the second.
   * That query has no condition on {@code picked}, which could lead the planner to the index of all
   * waiting rows in place of the primary key.
   */
  private @Nullable Head advanceInOneStatement(JdbcTemplate jdbc, Line line) {
    Columns head = head(line);
    List<Head> made =
        jdbc.query(
            head.update(table.name())
                + " where (task_name, task_instance) = (select task_name, task_instance from "
                + table.name()
                + " where (task_name, task_instance, version) = (select task_name, task_instance, case when not picked then version end"
                + firstUnlessHead()
                + ")"
                + table.skipLocked()
                + ") returning call_key",
            table.values(head.values(line.lineKey(), line.name(), line.lineKey(), line.name())),
            (row, number) -> new Head(row.getString(1)));
    return made.isEmpty() ? null : made.get(0);
  }

  private String firstUnlessHead() {
    return " from "
        + table.name()
        + " where line_key = ? and task_name = ? and not exists (select 1 from "
        + table.name()
        + " head where head.line_head = ? and head.task_name = ?) order by "
        // H2 reads an index in order only if the query names all of its columns.
        + (database.isH2() ? "line_key, task_name, line_position" : "line_position")
        + table.limit(1);
  }

  private static Columns head(Line line) {
    return new Columns()
        .set("line_head", line.lineKey())
        .set("execution_time", Instant.now())
        .compute("version", "version + 1");
  }

  /** Lines that have calls and no head. The query reads every call that is in a line. */
  public List<Line> withoutHead(int limit) {
    return database.alone(
        jdbc ->
            jdbc.query(
                "select task_name, line_key from "
                    + table.name()
                    + " where line_key is not null group by line_key, task_name having count(line_head) = 0"
                    + table.limit(limit),
                (row, number) -> new Line(row.getString(1), row.getString(2))));
  }

  /**
   * Cancels the running head of a line. The call and its id are gone at once, but the row stays
   * under another id, and keeps the next call waiting until the attempt has ended.
   */
  boolean leavePlaceholder(JdbcTemplate jdbc, StoredRow head) {
    StoredRow placeholder = placeholderOf(head);
    return table.update(
        jdbc,
        head,
        new Columns()
            .set("task_instance", placeholder.id())
            .set("task_data", placeholder.data())
            .set("call_key", null)
            .set("deadline", null));
  }

  /** The row that is left if this running head of a line is cancelled. */
  public static StoredRow placeholderOf(StoredRow head) {
    return new StoredRow(
        head.name(),
        PLACEHOLDER + head.id() + PLACEHOLDER + head.version(),
        head.version() + 1,
        "{\"format\":2}".getBytes(UTF_8),
        head.due(),
        true,
        head.stage(),
        head.lineKey());
  }

  public static boolean isPlaceholder(String id) {
    return id.startsWith(PLACEHOLDER);
  }
}
