package dev.retry.durable.internal.admin;

import dev.retry.durable.internal.method.DurableMethods;
import dev.retry.durable.internal.run.Workers;
import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.RowStates;
import dev.retry.spring.config.Logs;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Counts the rows in the background, so that a scrape runs no query, and warns of unknown names.
 */
public final class RowCounter implements SmartLifecycle {

  /** A count reads the whole table, so the counter rests this many times as long as it took. */
  private static final int REST = 50;

  private static final Duration LONGEST_REST = Duration.ofMinutes(1);

  /**
   * The calls of one name.
   *
   * @param known whether a method of this instance has the name
   * @param lag how long the most overdue call has waited for a thread
   */
  record NameCount(
      String name, boolean known, long waiting, long running, long dead, long done, Duration lag) {}

  /**
   * The result of one count.
   *
   * @param countedAt null until the table has been counted for the first time
   */
  public record Counts(@Nullable Instant countedAt, List<NameCount> names) {

    /**
     * The calls of a name that this instance does not have never get a thread, so they are left
     * out.
     */
    Duration lag() {
      return names.stream()
          .filter(NameCount::known)
          .map(NameCount::lag)
          .max(Comparator.naturalOrder())
          .orElse(Duration.ZERO);
    }
  }

  /** Is given each count. */
  public interface Listener {
    void counted(Counts counts);
  }

  private final CallTable table;
  private final DurableMethods methods;
  private final Workers workers;
  private final Duration interval;
  private final List<Listener> listeners;
  private final Set<String> warned = ConcurrentHashMap.newKeySet();
  private volatile Counts latest = new Counts(null, List.of());
  private volatile @Nullable ScheduledExecutorService timer;

  public RowCounter(
      CallTable table,
      DurableMethods methods,
      Workers workers,
      Duration interval,
      List<Listener> listeners) {
    this.table = table;
    this.methods = methods;
    this.workers = workers;
    this.interval = interval;
    this.listeners = listeners;
  }

  Counts latest() {
    return latest;
  }

  @Override
  public void start() {
    var factory = new CustomizableThreadFactory("retry-durable-counter-");
    factory.setDaemon(true);
    var fresh = new ScheduledThreadPoolExecutor(1, factory, new ThreadPoolExecutor.DiscardPolicy());
    fresh.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    timer = fresh;
    // The gauges exist from the start, though a large table takes a while to count.
    publish(null, List.of());
    fresh.execute(() -> countAndRest(fresh));
  }

  /** Does not interrupt a count, because that would make H2 close its file. */
  @Override
  public void stop() {
    ScheduledExecutorService running = timer;
    timer = null;
    if (running != null) {
      running.shutdown();
    }
  }

  @Override
  public boolean isRunning() {
    return timer != null;
  }

  private void countAndRest(ScheduledExecutorService executor) {
    long rest = 0;
    try {
      long start = System.nanoTime();
      Instant now = Instant.now();
      List<NameCount> counts = table.database().alone(jdbc -> count(jdbc, now));
      rest = REST * (System.nanoTime() - start);
      publish(now, counts);
    } catch (DataAccessException failure) {
      Logs.RETRY.debug("Cannot count the durable calls", failure);
    } finally {
      long wait = Math.min(Math.max(rest, interval.toNanos()), LONGEST_REST.toNanos());
      var unused = executor.schedule(() -> countAndRest(executor), wait, TimeUnit.NANOSECONDS);
    }
  }

  private List<NameCount> count(JdbcTemplate jdbc, Instant now) {
    String sql =
        """
        select task_name,
          count(case when picked = ? and execution_time < ? then 1 end) as waiting,
          count(case when picked = ? then 1 end) as running,
          count(case when execution_time = ? then 1 end) as dead,
          count(case when execution_time = ? then 1 end) as done,
          min(case when picked = ? then execution_time end) as oldest
        from %s where %s group by task_name
        """
            .formatted(table.name(), RowStates.IS_A_CALL);
    return jdbc.query(
        sql,
        table.values(false, RowStates.DONE, true, RowStates.DEAD, RowStates.DONE, false),
        (row, number) -> {
          String name = row.getString("task_name");
          Instant oldest = table.instant(row, "oldest");
          return new NameCount(
              name,
              methods.byName().containsKey(name),
              row.getLong("waiting"),
              row.getLong("running"),
              row.getLong("dead"),
              row.getLong("done"),
              oldest != null && oldest.isBefore(now)
                  ? workers.lag(name, Duration.between(oldest, now))
                  : Duration.ZERO);
        });
  }

  private void publish(@Nullable Instant countedAt, List<NameCount> counts) {
    Map<String, NameCount> byName = new TreeMap<>();
    methods
        .byName()
        .keySet()
        .forEach(name -> byName.put(name, new NameCount(name, true, 0, 0, 0, 0, Duration.ZERO)));
    for (NameCount count : counts) {
      byName.put(count.name(), count);
      long unfinished = count.waiting() + count.running();
      if (!count.known() && unfinished > 0 && warned.add(count.name())) {
        Logs.RETRY.warn(
            "Calls are stored under the name \""
                + count.name()
                + "\" ("
                + unfinished
                + " now), but no method of this instance has it."
                + " They are kept until an instance with that @Durable name runs them.");
      }
    }
    var published = new Counts(countedAt, List.copyOf(byName.values()));
    latest = published;
    listeners.forEach(listener -> listener.counted(published));
  }
}
