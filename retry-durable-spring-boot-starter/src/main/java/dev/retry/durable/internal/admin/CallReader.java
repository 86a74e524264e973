package dev.retry.durable.internal.admin;

import static dev.retry.durable.internal.admin.CallFinder.and;
import static dev.retry.durable.internal.admin.CallFinder.condition;
import static dev.retry.durable.internal.admin.CallFinder.oneOf;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retry.durable.CallState;
import dev.retry.durable.internal.admin.CallFinder.RowKey;
import dev.retry.durable.internal.store.CallRecord;
import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.Database;
import dev.retry.durable.internal.store.RowStates.Condition;
import dev.retry.durable.internal.store.StoredRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.function.SingletonSupplier;

/** Reads stored calls. It sees what the caller's transaction has written. */
public final class CallReader {

  /** Which arguments a query brings. The others are read when somebody asks for them. */
  enum Arguments {
    NONE(0),
    OF_SMALL_CALLS(16 * 1024),
    ALL(Integer.MAX_VALUE);

    private final int largestWholeRow;

    Arguments(int largestWholeRow) {
      this.largestWholeRow = largestWholeRow;
    }
  }

  /** In a row's JSON, this ends the arguments. Everything else about the call follows it. */
  private static final byte[] END_OF_ARGUMENTS = "],\"created\":\"".getBytes(UTF_8);

  /** More than the fields after the arguments take, unless a key is very long. */
  private static final int LONGEST_TAIL = 32 * 1024;

  private static final int IDS_PER_QUERY = 500;

  private final CallTable table;
  private final CallFinder finder;
  private final JdbcTemplate jdbc;
  private final BiFunction<StoredRow, CallRecord, @Nullable String> holds;

  /** The function says why this instance would not run a waiting call now, or gives null. */
  public CallReader(
      CallTable table,
      CallFinder finder,
      BiFunction<StoredRow, CallRecord, @Nullable String> holds) {
    this.table = table;
    this.finder = finder;
    this.jdbc = new JdbcTemplate(table.database().source());
    this.holds = holds;
  }

  Optional<CallSnapshot> find(String id, Arguments arguments) {
    return finder.locate(jdbc, id).flatMap(row -> load(List.of(row), arguments).stream().findAny());
  }

  long count(CallCriteria criteria) {
    return finder.count(jdbc, criteria);
  }

  List<CallSnapshot> page(CallCriteria criteria, String afterId, int limit, Arguments arguments) {
    if (CallFinder.hasOneIndex(criteria)) {
      return query(finder.after(criteria, afterId), finder.inOrder(limit), arguments);
    }
    // A call can end between the two queries. A short page must mean that there are no more.
    List<CallSnapshot> page = new ArrayList<>();
    for (String after = afterId; page.size() < limit; ) {
      int wanted = Math.min(limit - page.size(), IDS_PER_QUERY);
      List<RowKey> rows = finder.page(jdbc, criteria, CallFinder.ANY_ROW, after, wanted);
      load(rows, arguments).stream()
          .filter(call -> criteria.state() == null || criteria.state() == call.state())
          .forEach(page::add);
      if (rows.size() < wanted) {
        break;
      }
      after = rows.get(wanted - 1).id();
    }
    return page;
  }

  private List<CallSnapshot> load(List<RowKey> rows, Arguments arguments) {
    return rows.stream()
        .collect(
            Collectors.groupingBy(
                RowKey::name, Collectors.mapping(RowKey::id, Collectors.toList())))
        .entrySet()
        .stream()
        .map(
            ids ->
                and(
                    condition("task_name = ?", ids.getKey()),
                    oneOf("task_instance", ids.getValue())))
        .flatMap(where -> query(where, "", arguments).stream())
        .sorted(Comparator.comparing(CallSnapshot::id))
        .toList();
  }

  private List<CallSnapshot> query(Condition where, String end, Arguments arguments) {
    Database database = table.database();
    boolean cut =
        arguments != Arguments.ALL
            && (database.isPostgres() || database.isMySql() || database.isH2());
    List<Object> values = new ArrayList<>(where.values());
    String columns = table.columns();
    if (cut) {
      // The database cuts the arguments off. It may cut too little, which readTail allows for.
      columns =
          table.columns(
                  "case when octet_length(task_data) <= %s then task_data else substring(task_data from greatest(1, position(? in task_data), octet_length(task_data) - %s)) end as task_data"
                      .formatted(arguments.largestWholeRow, LONGEST_TAIL))
              + ", octet_length(task_data) as size";
      values.add(0, END_OF_ARGUMENTS);
    }
    record Read(StoredRow row, boolean whole) {}
    return jdbc
        .query(
            "select " + columns + " from " + table.name() + " where " + where.sql() + end,
            table.values(values.toArray()),
            (row, number) ->
                new Read(
                    table.row(row, number),
                    !cut || row.getInt("size") <= arguments.largestWholeRow))
        .stream()
        .map(read -> read.whole() ? ofWhole(read.row()) : ofTail(read.row()))
        .toList();
  }

  private CallSnapshot ofWhole(StoredRow row) {
    CallRecord record = recordOf(row);
    return snapshot(row, record, SingletonSupplier.of(record.arguments()));
  }

  private CallSnapshot ofTail(StoredRow tail) {
    String name = tail.name();
    String id = tail.id();
    CallRecord record = CallRecord.readTail(tail.data());
    if (record == null) {
      // The row is damaged, has a later format, or has its fields in another order.
      record = recordOf(Objects.requireNonNullElse(table.read(jdbc, name, id), tail));
    }
    Instant created = record.created();
    return snapshot(tail, record, SingletonSupplier.of(() -> readArguments(name, id, created)));
  }

  private String readArguments(String name, String id, Instant created) {
    StoredRow row = table.read(jdbc, name, id);
    CallRecord record = row == null ? null : recordOf(row);
    // With unique, another call may have taken the id since.
    if (record == null || !record.created().equals(created)) {
      throw new IllegalStateException(
          "The arguments of the durable call "
              + id
              + " were too large for its page, and the call has been deleted since. Read them before you cancel it, or use DurableCalls.find.");
    }
    return record.arguments();
  }

  private CallSnapshot snapshot(StoredRow row, CallRecord record, Supplier<String> arguments) {
    return CallSnapshot.of(
        row, record, row.state() == CallState.WAITING ? holds.apply(row, record) : null, arguments);
  }

  private static CallRecord recordOf(StoredRow row) {
    return Objects.requireNonNullElseGet(
        CallRecord.read(row.data()), () -> CallRecord.unreadable(row.data()));
  }
}
