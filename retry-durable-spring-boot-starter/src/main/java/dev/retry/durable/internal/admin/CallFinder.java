package dev.retry.durable.internal.admin;

import dev.retry.durable.CallState;
import dev.retry.durable.internal.method.DurableMethods;
import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.KeyColumn;
import dev.retry.durable.internal.store.RowStates;
import dev.retry.durable.internal.store.RowStates.Condition;
import dev.retry.durable.internal.store.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Finds the names and ids of stored calls by the table's indexes, without reading their JSON.
 *
 * <p>The primary key starts with the name, and no index starts with the id. So a search by id, and
 * a page that no other index serves, go through the names one by one.
 */
public final class CallFinder {

  /** The primary key of a row. */
  record RowKey(String name, String id) {}

  /** A dead letter of a line, and the position that it had there. */
  record Positioned(RowKey row, long position) {}

  static final Condition ANY_ROW = condition("1 = 1");
  private static final Condition NO_ROW = condition("1 = 0");

  private final Schema schema;
  private final CallTable table;
  private final DurableMethods methods;

  public CallFinder(Schema schema, DurableMethods methods) {
    this.schema = schema;
    this.table = schema.table();
    this.methods = methods;
  }

  /** Tries the names of this instance first, which takes one query. */
  Optional<RowKey> locate(JdbcTemplate jdbc, String id) {
    return canBeStored(id)
        ? locate(jdbc, id, methods.byName().keySet()).or(() -> locate(jdbc, id, names(jdbc)))
        : Optional.empty();
  }

  private Optional<RowKey> locate(JdbcTemplate jdbc, String id, Collection<String> names) {
    Condition where =
        and(
            oneOf("task_name", names),
            condition("task_instance = ?", id),
            condition(RowStates.IS_A_CALL));
    return names.isEmpty() ? Optional.empty() : keys(jdbc, where, "").stream().findAny();
  }

  /** All names in the table, at the cost of one step in the primary key for each. */
  private List<String> names(JdbcTemplate jdbc) {
    String next =
        "select task_name from "
            + table.name()
            + " where task_name > ? order by task_name"
            + table.limit(1);
    List<String> names = new ArrayList<>();
    List<String> found = jdbc.queryForList(next, String.class, "");
    while (!found.isEmpty()) {
      names.addAll(found);
      found = jdbc.queryForList(next, String.class, found.get(0));
    }
    return names;
  }

  /** Whether one index gives the matching rows in the order of their ids. */
  static boolean hasOneIndex(CallCriteria criteria) {
    return criteria.name() != null
        || criteria.key() != null
        || (criteria.state() != null && criteria.state() != CallState.WAITING);
  }

  /** The first rows after an id that match both the criteria and a further condition. */
  List<RowKey> page(
      JdbcTemplate jdbc, CallCriteria criteria, Condition more, String afterId, int limit) {
    if (hasOneIndex(criteria)) {
      return keys(jdbc, and(after(criteria, afterId), more), inOrder(limit));
    }
    List<RowKey> first = List.of();
    for (String name : names(jdbc)) {
      first =
          Stream.concat(
                  first.stream(), page(jdbc, criteria.name(name), more, afterId, limit).stream())
              .sorted(Comparator.comparing(RowKey::id))
              .limit(limit)
              .toList();
    }
    return first;
  }

  private List<RowKey> keys(JdbcTemplate jdbc, Condition where, String end) {
    return jdbc.query(
        "select task_name, task_instance from " + table.name() + " where " + where.sql() + end,
        table.values(where.values().toArray()),
        (row, number) -> new RowKey(row.getString(1), row.getString(2)));
  }

  /** The highest position in a line that a matching row has, or 0. Needs the upgraded table. */
  long lastPosition(JdbcTemplate jdbc, CallCriteria criteria) {
    return number(jdbc, "max(line_position)", criteria);
  }

  /** The first matching rows whose positions are above one number and at most another. */
  List<Positioned> inLineOrder(
      JdbcTemplate jdbc, CallCriteria criteria, long after, long last, int limit) {
    Condition where =
        and(matching(criteria), condition("line_position > ? and line_position <= ?", after, last));
    return jdbc.query(
        "select task_name, task_instance, line_position from "
            + table.name()
            + " where "
            + where.sql()
            + " order by line_position"
            + table.limit(limit),
        table.values(where.values().toArray()),
        (row, number) ->
            new Positioned(new RowKey(row.getString(1), row.getString(2)), row.getLong(3)));
  }

  long count(JdbcTemplate jdbc, CallCriteria criteria) {
    return number(jdbc, "count(*)", criteria);
  }

  private long number(JdbcTemplate jdbc, String aggregate, CallCriteria criteria) {
    Condition where = matching(criteria);
    return jdbc.query(
            "select " + aggregate + " from " + table.name() + " where " + where.sql(),
            table.values(where.values().toArray()),
            (row, number) -> row.getLong(1))
        .get(0);
  }

  /** Another instance may have upgraded the table since this one started. */
  boolean tableIsUpgraded() {
    return schema.noticeUpgrade();
  }

  /** Selects the rows that match and come after an id. */
  Condition after(CallCriteria criteria, String afterId) {
    return and(matching(criteria), condition("task_instance > ?", afterId.replace('\0', ' ')));
  }

  String inOrder(int limit) {
    return " order by task_instance" + table.limit(limit);
  }

  private Condition matching(CallCriteria criteria) {
    Condition where = condition(RowStates.IS_A_CALL);
    if (criteria.name() != null) {
      where =
          and(
              where,
              canBeStored(criteria.name()) ? condition("task_name = ?", criteria.name()) : NO_ROW);
    }
    if (criteria.key() != null) {
      where =
          and(
              where,
              tableIsUpgraded() ? condition("call_key = ?", KeyColumn.of(criteria.key())) : NO_ROW);
    }
    return criteria.state() == null ? where : and(where, RowStates.where(criteria.state()));
  }

  /** No name or id has a NUL, which PostgreSQL refuses, or a last space, which MySQL ignores. */
  static boolean canBeStored(String nameOrId) {
    return nameOrId.indexOf('\0') < 0 && !nameOrId.endsWith(" ");
  }

  static Condition condition(String sql, Object... values) {
    return new Condition(sql, List.of(values));
  }

  static Condition oneOf(String column, Collection<String> values) {
    return new Condition(
        column + " in (" + String.join(", ", Collections.nCopies(values.size(), "?")) + ")",
        List.copyOf(values));
  }

  static Condition and(Condition... all) {
    return new Condition(
        Stream.of(all).map(Condition::sql).collect(Collectors.joining(" and ")),
        Stream.of(all).flatMap(condition -> condition.values().stream()).toList());
  }
}
