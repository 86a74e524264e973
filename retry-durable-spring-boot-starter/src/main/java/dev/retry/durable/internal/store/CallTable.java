package dev.retry.durable.internal.store;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.PreparedStatementSetter;

/**
 * All of our SQL; db-scheduler has that for polling, locking and heartbeats. Every change raises a
 * row's version, so whoever has an older one has lost the row.
 */
public final class CallTable {

  /** Dead letters are due at a time that never comes. */
  public static final Instant PARKED = Instant.parse("9999-01-01T00:00:00Z");

  /** A frozen instance can hold the lock on its row for any time. */
  private static final int LOCK_WAIT_SECONDS = 2;

  private static final String KEY = " where task_name = ? and task_instance = ?";

  /** A row as it was read. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  public record Stored(String id, String name, long version, byte[] data) {
    public Stored {
      data = Objects.requireNonNullElse(data, new byte[0]);
    }
  }

  /** The rows of one name, and the earliest time at which one that nobody runs is due. */
  public record Count(String name, long all, long dead, @Nullable Instant oldest) {}

  private final Database database;
  private final String name;

  public CallTable(Database database, String name) {
    this.database = database;
    this.name = name;
  }

  /** It reads nothing first, which would make SERIALIZABLE callers fail. */
  public int insert(JdbcTemplate jdbc, String id, String callName, CallRecord row) {
    return jdbc.update(
        "insert into "
            + name
            + " (task_instance, task_name, task_data, execution_time, picked, version) values (?, ?, ?, ?, false, 1)",
        values(id, callName, row.write(), row.created()));
  }

  /** Frees the row until it is due. False if it has changed since it was read. */
  public boolean update(JdbcTemplate jdbc, Stored stored, byte[] data, Instant due) {
    String sql =
        "update "
            + name
            + " set task_data = ?, execution_time = ?, picked = false, picked_by = null, last_heartbeat = null, version = version + 1"
            + KEY
            + " and version = ?";
    return jdbc.update(
            sql, impatient(values(data, due, stored.name(), stored.id(), stored.version())))
        > 0;
  }

  /** False if it has changed since it was read. */
  public boolean delete(JdbcTemplate jdbc, Stored stored) {
    return jdbc.update(
            "delete from " + name + KEY + " and version = ?",
            values(stored.name(), stored.id(), stored.version()))
        > 0;
  }

  public boolean deleteAnyVersion(JdbcTemplate jdbc, Stored stored) {
    return jdbc.update("delete from " + name + KEY, values(stored.name(), stored.id())) > 0;
  }

  /** Empty if the row is gone. It takes the lock so as to wait for a commit that is under way. */
  public List<Long> version(JdbcTemplate jdbc, Stored stored) {
    return jdbc.query(
        "select version from " + name + KEY + " for update",
        impatient(values(stored.name(), stored.id())),
        (found, number) -> found.getLong(1));
  }

  public List<Stored> parkedAfter(JdbcTemplate jdbc, String id, int limit) {
    return parked(
        jdbc, "> ? order by task_instance" + database.dialect().getQueryLimitPart(limit), id);
  }

  public Optional<Stored> parked(JdbcTemplate jdbc, String id) {
    return parked(jdbc, "= ?", id).stream().findAny();
  }

  private List<Stored> parked(JdbcTemplate jdbc, String idCondition, String id) {
    return jdbc.query(
        "select task_instance, task_name, version, task_data from "
            + name
            + " where execution_time = ? and task_instance "
            + idCondition,
        values(PARKED, id),
        (found, number) ->
            new Stored(
                found.getString(1), found.getString(2), found.getLong(3), found.getBytes(4)));
  }

  public List<Count> count(JdbcTemplate jdbc) {
    return jdbc.query(
        "select task_name, count(*), count(case when execution_time = ? then 1 end), min(case when picked = false then execution_time end) as oldest from "
            + name
            + " group by task_name",
        values(PARKED),
        (found, number) ->
            new Count(
                found.getString(1),
                found.getLong(2),
                found.getLong(3),
                database.dialect().getInstant(found, "oldest")));
  }

  private PreparedStatementSetter impatient(PreparedStatementSetter values) {
    return statement -> {
      // H2 would keep it for the connection's next user, and has such a limit already.
      if (!database.isH2()) {
        statement.setQueryTimeout(LOCK_WAIT_SECONDS);
      }
      values.setValues(statement);
    };
  }

  private PreparedStatementSetter values(Object... values) {
    return statement -> {
      for (int i = 0; i < values.length; i++) {
        if (values[i] instanceof Instant time) {
          // The database would round up, past a poll that follows at once.
          database.dialect().setInstant(statement, i + 1, time.truncatedTo(ChronoUnit.MILLIS));
        } else {
          statement.setObject(i + 1, values[i]);
        }
      }
    };
  }
}
