package dev.retry.durable.internal.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.PreparedStatementSetter;

/** The table of stored calls: its name, the statements on one row, and the parts of others. */
public final class CallTable {

  /** A frozen instance can hold the lock on its row for any time. */
  private static final int LOCK_WAIT_SECONDS = 2;

  private static final String ONE_ROW = " where task_name = ? and task_instance = ?";
  private static final String ONE_VERSION = ONE_ROW + " and version = ?";

  private final Database database;
  private final String name;
  private final String positions;
  private final String skipLocked;
  private volatile boolean upgraded;

  CallTable(Database database, String name, String positions, String skipLocked) {
    this.database = database;
    this.name = name;
    this.positions = positions;
    this.skipLocked = skipLocked;
  }

  public Database database() {
    return database;
  }

  /** The name for statements, with the schema in which start-up found the table. */
  public String name() {
    return name;
  }

  /** The sequence or table that gives out the positions in lines. */
  String positions() {
    return positions;
  }

  /** Whether the table has the columns for keys, lines, deadlines and finished calls. */
  public boolean isUpgraded() {
    return upgraded;
  }

  void markUpgraded() {
    upgraded = true;
  }

  // The parts of statements.

  /** Sets parameters. An {@code Instant} is set as this database's dialect needs it. */
  public PreparedStatementSetter values(Object... values) {
    return statement -> {
      for (int i = 0; i < values.length; i++) {
        if (values[i] instanceof Instant time) {
          // The database would round up, past a poll that follows at once.
          database.dialect().setInstant(statement, i + 1, time.truncatedTo(ChronoUnit.MICROS));
        } else {
          statement.setObject(i + 1, values[i]);
        }
      }
    };
  }

  /** The end of a query that returns at most so many rows. */
  public String limit(int rows) {
    return database.dialect().getQueryLimitPart(rows);
  }

  /** The end of a query that locks its rows, and passes over those that are locked if it can. */
  String skipLocked() {
    return skipLocked;
  }

  public @Nullable Instant instant(ResultSet row, String column) throws SQLException {
    return database.dialect().getInstant(row, column);
  }

  /** The columns that {@link #row} reads. */
  public String columns() {
    return columns("task_data");
  }

  String columnsWithoutData() {
    return columns("null as task_data");
  }

  /** As {@link #columns()}, with the given expression in place of the JSON. */
  public String columns(String data) {
    return "task_name, task_instance, version, "
        + data
        + ", execution_time, picked, consecutive_failures, "
        + (upgraded ? "line_key" : "null as line_key");
  }

  /** A row mapper for {@link #columns()}. */
  public StoredRow row(ResultSet row, int number) throws SQLException {
    return new StoredRow(
        row.getString(1),
        row.getString(2),
        row.getLong(3),
        Objects.requireNonNullElse(row.getBytes(4), new byte[0]),
        Objects.requireNonNull(instant(row, "execution_time")),
        row.getBoolean(6),
        Stage.of(row.getInt(7)),
        row.getString(8));
  }

  // Reading one row.

  public @Nullable StoredRow read(JdbcTemplate jdbc, String callName, String id) {
    return one(jdbc, columns(), "", values(callName, id));
  }

  public @Nullable StoredRow readWithoutData(JdbcTemplate jdbc, String callName, String id) {
    return one(jdbc, columnsWithoutData(), "", values(callName, id));
  }

  /** A locking read sees the latest commit, also in a transaction that has an older snapshot. */
  @Nullable StoredRow lock(JdbcTemplate jdbc, String callName, String id) {
    return one(jdbc, columns(), " for update", values(callName, id));
  }

  @Nullable StoredRow lockWithoutData(JdbcTemplate jdbc, String callName, String id) {
    return one(jdbc, columnsWithoutData(), " for update", values(callName, id));
  }

  /** Null if the row is gone, or locked by another transaction. */
  @Nullable StoredRow lockUnlessLocked(
      JdbcTemplate jdbc, String columns, String callName, String id) {
    return one(jdbc, columns, skipLocked, values(callName, id));
  }

  /** The row once a commit that is under way has ended, without its JSON. Null if it is gone. */
  public @Nullable StoredRow settled(JdbcTemplate jdbc, StoredRow row) {
    return one(jdbc, columnsWithoutData(), " for update", impatient(row.name(), row.id()));
  }

  private @Nullable StoredRow one(
      JdbcTemplate jdbc, String columns, String locking, PreparedStatementSetter values) {
    List<StoredRow> found =
        jdbc.query("select " + columns + " from " + name + ONE_ROW + locking, values, this::row);
    return found.isEmpty() ? null : found.get(0);
  }

  // Writing one row. Each method returns false if the row has changed since it was read.

  /** Frees a claimed row that could not be given a step, even if its deadline has passed. */
  public boolean putOff(JdbcTemplate jdbc, StoredRow row, byte[] data, Instant until, Stage stage) {
    if (upgraded) {
      // The column only says when to look at the row. The deadline itself is in the JSON.
      jdbc.update(
          "update " + name + " set deadline = ?" + ONE_VERSION + " and deadline < ?",
          impatient(until, row.name(), row.id(), row.version(), until));
    }
    return updateImpatiently(jdbc, row, waiting(data, dueUnlessBehind(row, until), stage));
  }

  private static Instant dueUnlessBehind(StoredRow row, Instant due) {
    return row.isBehindOthers() ? RowStates.BEHIND : due;
  }

  /** Frees a claimed row until it is due. A virtual clock may have brought its deadline nearer. */
  public boolean release(
      JdbcTemplate jdbc, StoredRow row, CallRecord record, Instant due, Stage stage) {
    Columns columns = waiting(record.write(), dueUnlessBehind(row, due), stage);
    if (upgraded && record.deadline() != null) {
      columns.set("deadline", record.deadline());
    }
    return updateImpatiently(jdbc, row, columns);
  }

  public boolean makeDeadLetter(JdbcTemplate jdbc, StoredRow row, CallRecord record) {
    return updateImpatiently(jdbc, row, ended(record, RowStates.DEAD));
  }

  /** Deletes the row of a finished call, or marks it as done if the call is to be kept. */
  public boolean finish(JdbcTemplate jdbc, StoredRow row, CallRecord record) {
    if (record.keep().isZero()) {
      return delete(jdbc, row);
    }
    Instant until = RowStates.storable(Instant.now().plus(record.keep()));
    return update(jdbc, row, ended(record, RowStates.DONE).set("keep_until", until));
  }

  public boolean delete(JdbcTemplate jdbc, StoredRow row) {
    return jdbc.update(
            "delete from " + name + ONE_VERSION, values(row.name(), row.id(), row.version()))
        > 0;
  }

  /**
   * Renews the heartbeat of a claimed row. It does not wait for a lock, so false means that the row
   * has changed or that another transaction has locked it. Use {@link Database#withoutWaiting}.
   */
  public boolean heartbeat(JdbcTemplate jdbc, StoredRow row) {
    var columns = new Columns().set("last_heartbeat", Instant.now());
    return updateUnlessLocked(jdbc, row.name(), row.id(), row.version(), columns);
  }

  /** The columns of a row that nobody runs. */
  static Columns waiting(byte[] data, Instant due, Stage stage) {
    return new Columns()
        .set("task_data", data)
        .set("execution_time", due)
        .set("consecutive_failures", stage.column())
        .set("picked", false)
        .set("picked_by", null)
        .set("last_heartbeat", null);
  }

  /** A dead letter keeps its position, by which a line is redriven in its order. */
  private Columns ended(CallRecord record, Instant date) {
    Columns columns = waiting(record.write(), date, Stage.FIRST_ATTEMPT);
    return upgraded
        ? columns.set("line_key", null).set("line_head", null).set("deadline", null)
        : columns;
  }

  boolean update(JdbcTemplate jdbc, StoredRow row, Columns columns) {
    return jdbc.update(
            raisingVersion(columns), values(columns.values(row.name(), row.id(), row.version())))
        > 0;
  }

  private boolean updateImpatiently(JdbcTemplate jdbc, StoredRow row, Columns columns) {
    return jdbc.update(
            raisingVersion(columns), impatient(columns.values(row.name(), row.id(), row.version())))
        > 0;
  }

  private String raisingVersion(Columns columns) {
    return columns.compute("version", "version + 1").update(name) + ONE_VERSION;
  }

  /** It needs the transaction of {@link Database#withoutWaiting}. */
  boolean updateUnlessLocked(
      JdbcTemplate jdbc, String callName, String id, long version, Columns columns) {
    return changeUnlessLocked(
        jdbc, columns.update(name), columns.values(callName, id, version), callName, id, version);
  }

  boolean deleteUnlessLocked(JdbcTemplate jdbc, StoredRow row) {
    Object[] values = {row.name(), row.id(), row.version()};
    return changeUnlessLocked(jdbc, "delete from " + name, values, values);
  }

  private boolean changeUnlessLocked(
      JdbcTemplate jdbc, String change, Object[] allValues, Object... nameIdAndVersion) {
    String lock = "select task_name, task_instance from " + name + ONE_VERSION + skipLocked;
    if (database.isPostgres()) {
      String unlocked = " where (task_name, task_instance) = (" + lock + ")";
      return jdbc.update(change + unlocked, values(allValues)) > 0;
    }
    return !jdbc.query(lock, values(nameIdAndVersion), (row, number) -> number).isEmpty()
        && jdbc.update(change + ONE_VERSION, values(allValues)) > 0;
  }

  private PreparedStatementSetter impatient(Object... values) {
    return statement -> {
      // H2 would keep the timeout for the connection's next user, and has such a limit already.
      if (!database.isH2()) {
        statement.setQueryTimeout(LOCK_WAIT_SECONDS);
      }
      values(values).setValues(statement);
    };
  }
}
