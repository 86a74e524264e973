package dev.retry.durable.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retry.durable.fixture.Db;
import java.util.UUID;

/** Writes many rows at once, far quicker than calls could store them. */
final class Backlogs {

  private final Db db;
  private final boolean onPostgres;

  Backlogs(Db db) {
    this.db = db;
    this.onPostgres = db.url.startsWith("jdbc:postgresql");
  }

  /** A table of the numbers from 1 to the count, in the column {@code n}. */
  private String numbers(int count) {
    return onPostgres
        ? "(select n from generate_series(1, " + count + ") n) numbers"
        : db.url.startsWith("jdbc:h2")
            ? "(select x as n from system_range(1, " + count + ")) numbers"
            : "(select cast(seq as signed) as n from seq_1_to_" + count + ") numbers";
  }

  private String bytes(String text) {
    return onPostgres
        ? "convert_to(" + text + ", 'UTF8')"
        : db.url.startsWith("jdbc:h2") ? "stringtoutf8(" + text + ")" : text;
  }

  /** One time for each row, a microsecond after the one before, years ago. */
  private String time(String micros) {
    return onPostgres
        ? "timestamptz '2020-01-01 00:00:00+00' + " + micros + " * interval '1 microsecond'"
        : "timestampadd(microsecond, " + micros + ", timestamp '2020-01-01 00:00:00')";
  }

  /** Calls that are due, and that all have the given arguments and key. */
  void add(String name, String key, String arguments, int count) {
    String json = Db.row(arguments);
    db.jdbc.update(
        "insert into retry_calls (task_name, task_instance, task_data, execution_time, picked, version, call_key)"
            + " select ?, concat(?, n), ?, "
            + time("n")
            + ", false, 1, ? from "
            + numbers(count),
        name,
        UUID.randomUUID().toString(),
        (key == null ? json : json.replace("\"format\":1", "\"format\":2,\"key\":\"" + key + "\""))
            .getBytes(UTF_8),
        key);
  }

  /**
   * Lines with the keys 1 and up, each with its head. A call's arguments are its line and, if asked
   * for, its number in that line.
   */
  void addLines(String name, int lines, int length, boolean numbered) {
    String line = "(mod(n - 1, " + lines + ") + 1)";
    String key = "concat('', " + line + ")";
    String number = numbered ? ", ',', (n - " + line + ") / " + lines + " + 1" : "";
    if (numbered && db.url.startsWith("jdbc:mariadb")) {
      number = number.replace(" / ", " div ");
    }
    String json =
        "concat('{\"format\":2,\"arguments\":[', "
            + line
            + number
            + ", '],\"created\":\"2020-01-01T00:00:00Z\",\"key\":\"', "
            + line
            + ", '\",\"line\":\"', "
            + line
            + ", '\"}')";
    String behind =
        db.url.startsWith("jdbc:mariadb")
            ? "'9997-01-01 00:00:00'"
            : "timestamp with time zone '9997-01-01 00:00:00+00'";
    db.jdbc.update(
        "insert into retry_calls (task_name, task_instance, task_data, picked, version, call_key, line_key, line_position, line_head, execution_time)"
            + " select ?, concat(?, n), %s, false, 1, %s, %s, n, case when n <= %d then %s end, case when n <= %d then %s else %s end from %s"
                .formatted(
                    bytes(json),
                    key,
                    key,
                    lines,
                    key,
                    lines,
                    time("n"),
                    behind,
                    numbers(lines * length)),
        name,
        UUID.randomUUID().toString());
  }

  /** The table in which {@link Courier.Deliveries#step} notes how far each line has come. */
  void addProgress(int lines) {
    db.jdbc.execute("create table progress (line int primary key, last_call int, faults int)");
    db.jdbc.update("insert into progress select n, 0, 0 from " + numbers(lines));
  }

  /** Does now what PostgreSQL's autovacuum would do within a minute. */
  void analyze() {
    if (onPostgres) {
      db.jdbc.execute("analyze retry_calls");
    }
  }
}
