package dev.retry.durable.internal.store;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns that one insert or update writes, with their new values. */
final class Columns {

  /** A value that the database computes. It never holds text from the application's data. */
  private record Expression(String sql) {}

  private final Map<String, Object> byName = new LinkedHashMap<>();

  Columns set(String column, @Nullable Object value) {
    byName.put(column, value == null ? new Expression("null") : value);
    return this;
  }

  Columns compute(String column, String sql) {
    return set(column, new Expression(sql));
  }

  String insertInto(String table) {
    return "insert into "
        + table
        + " ("
        + String.join(", ", byName.keySet())
        + ") values ("
        + byName.values().stream().map(Columns::placeOf).collect(joining(", "))
        + ")";
  }

  /** The statement up to its {@code where} clause. */
  String update(String table) {
    return byName.entrySet().stream()
        .map(column -> column.getKey() + " = " + placeOf(column.getValue()))
        .collect(joining(", ", "update " + table + " set ", ""));
  }

  /** The values of the statement's parameters: those of the columns, and then the given ones. */
  Object[] values(Object... more) {
    return Stream.concat(
            byName.values().stream().filter(value -> !(value instanceof Expression)),
            Stream.of(more))
        .toArray();
  }

  private static String placeOf(Object value) {
    return value instanceof Expression expression ? expression.sql() : "?";
  }
}
