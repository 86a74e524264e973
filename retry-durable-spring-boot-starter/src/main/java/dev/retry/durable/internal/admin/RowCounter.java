package dev.retry.durable.internal.admin;

import dev.retry.durable.internal.method.DurableMethods;
import dev.retry.durable.internal.store.CallTable;
import dev.retry.durable.internal.store.Database;
import dev.retry.durable.internal.store.RowStates;
import dev.retry.spring.config.Logs;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

  /** A count reads the whole table, so it rests this many times as long as it took. */
  private static final int REST = 50;

  private static final Duration LONGEST_REST = Duration.ofMinutes(1);

  /** The rows of one name that are {@code waiting}, {@code dead} or {@code unknown}. */
  record Group(String name, String state) {}

  /** The lag is how long the most overdue call of a known name has waited for a thread. */
  record Figures(Map<Group, Long> calls, Duration lag) {}

  /** Gets each count. */
  public interface Reader {
    void accept(Figures figures);
  }

  private final CallTable table;
  private final Database database;
  private final DurableMethods methods;
  private final Duration interval;
  private final Set<String> warned = ConcurrentHashMap.newKeySet();
  private final List<Reader> readers;
  private volatile @Nullable ScheduledExecutorService timer;

  public RowCounter(
      CallTable table,
      Database database,
      DurableMethods methods,
      Duration interval,
      List<Reader> readers) {
    this.table = table;
    this.database = database;
    this.methods = methods;
    this.interval = interval;
    this.readers = readers;
  }

  @Override
  public void start() {
    var factory = new CustomizableThreadFactory("retry-durable-census-");
    factory.setDaemon(true);
    var fresh = new ScheduledThreadPoolExecutor(1, factory, new ThreadPoolExecutor.DiscardPolicy());
    fresh.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    timer = fresh;
    // The gauges exist from the start, though a large table takes a while to count.
    publish(List.of());
    fresh.execute(() -> repeat(fresh));
  }

  /** It does not interrupt a count, which would make H2 close its file. */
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

  private void repeat(ScheduledExecutorService on) {
    long rest = 0;
    try {
      long start = System.nanoTime();
      List<Count> counts = database.alone(this::count);
      rest = REST * (System.nanoTime() - start);
      publish(counts);
    } catch (DataAccessException failure) {
      Logs.RETRY.debug("Cannot count the durable calls", failure);
    } finally {
      long wait = Math.min(Math.max(rest, interval.toNanos()), LONGEST_REST.toNanos());
      var unused = on.schedule(() -> repeat(on), wait, TimeUnit.NANOSECONDS);
    }
  }

  private record Count(String name, long all, long dead, @Nullable Instant oldest) {}

  private List<Count> count(JdbcTemplate jdbc) {
    return jdbc.query(
        "select task_name, count(*), count(case when execution_time = ? then 1 end), min(case when picked = ? then execution_time end) as oldest from "
            + table.name()
            + " group by task_name",
        table.values(RowStates.DEAD, false),
        (found, number) ->
            new Count(
                found.getString(1),
                found.getLong(2),
                found.getLong(3),
                table.instant(found, "oldest")));
  }

  private void publish(List<Count> counts) {
    Map<Group, Long> calls = new HashMap<>();
    for (String name : methods.byName().keySet()) {
      calls.put(new Group(name, "waiting"), 0L);
      calls.put(new Group(name, "dead"), 0L);
    }
    Instant now = Instant.now();
    Instant oldest = now;
    for (Count count : counts) {
      boolean known = methods.byName().containsKey(count.name());
      long alive = count.all() - count.dead();
      calls.put(new Group(count.name(), known ? "waiting" : "unknown"), alive);
      calls.put(new Group(count.name(), "dead"), count.dead());
      if (known && count.oldest() != null && count.oldest().isBefore(oldest)) {
        oldest = count.oldest();
      }
      if (!known && alive > 0 && warned.add(count.name())) {
        Logs.RETRY.warn(
            "Calls are stored under the name \""
                + count.name()
                + "\" ("
                + alive
                + " now), but no method of this instance has it."
                + " They are kept until an instance with that @Durable name runs them.");
      }
    }
    var figures = new Figures(calls, Duration.between(oldest, now));
    readers.forEach(reader -> reader.accept(figures));
  }
}
