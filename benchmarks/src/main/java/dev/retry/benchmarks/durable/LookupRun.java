package dev.retry.benchmarks.durable;

import com.zaxxer.hikari.HikariDataSource;
import dev.retry.benchmarks.probe.Heap;
import dev.retry.benchmarks.probe.Size;
import dev.retry.benchmarks.report.Table;
import dev.retry.benchmarks.report.Targets;
import dev.retry.durable.CallFilter;
import dev.retry.durable.CallState;
import dev.retry.durable.Durable;
import dev.retry.durable.DurableCalls;
import dev.retry.spring.Retryable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.openjdk.jmh.util.ListStatistics;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.Assert;

/**
 * Measures {@link DurableCalls} on a small and a large table, and the heap that a large redrive
 * needs, in the empty PostgreSQL database whose URL is given.
 */
public final class LookupRun {

  private static final int SMALL = 1000;
  private static final int LARGE = Math.max(SMALL, Size.of(1_000_000));
  private static final int LETTERS = Size.of(100_000);
  private static final int NAMES = 5;
  private static final int CALLS_PER_KEY = 100;
  private static final int RUNNING = 50;
  private static final int PAGE = 20;
  private static final int SAMPLES = 500;

  private static final String DEAD = "timestamptz '9999-01-01 00:00:00+00'";
  private static final String DONE = "timestamptz '9998-01-01 00:00:00+00'";

  private final Targets targets =
      new Targets("Lookups of durable calls on Java " + Runtime.version());
  private final DurableCalls calls;
  private final JdbcTemplate jdbc;

  private LookupRun(DurableCalls calls, JdbcTemplate jdbc) {
    this.calls = calls;
    this.jdbc = jdbc;
  }

  public static void main(String[] args) {
    LookupRun run;
    try (var pool = new HikariDataSource()) {
      pool.setJdbcUrl(args[0]);
      try (var context =
          new SpringApplicationBuilder(DurableApplication.Settings.class, Work.class)
              .bannerMode(Banner.Mode.OFF)
              .properties(
                  "retry.strategies.calls.max-attempts=3",
                  "retry.durable.initialize-schema=always",
                  "retry.durable.threads=0",
                  "retry.durable.poll-interval=1m")
              .initializers(starting -> starting.getBeanFactory().registerSingleton("pool", pool))
              .run()) {
        run = new LookupRun(context.getBean(DurableCalls.class), new JdbcTemplate(pool));
        run.lookups();
        run.redrives();
      }
    }
    run.targets.printAndExit();
  }

  /** The large table comes before the small one, so that a warmer JVM cannot flatter it. */
  private void lookups() {
    fill(SMALL);
    for (int round = 0; round < 3; round++) {
      timeLookups(SMALL);
    }
    fill(LARGE);
    Map<String, Double> large = timeLookups(LARGE);
    fill(SMALL);
    Map<String, Double> small = timeLookups(SMALL);
    var table =
        new Table(
            "Median ms", "Lookup", Table.text("%,d rows", SMALL), Table.text("%,d rows", LARGE));
    large.forEach(
        (lookup, millis) -> {
          double before = Objects.requireNonNull(small.get(lookup));
          table.row(lookup, Table.text("%.3f", before), Table.text("%.3f", millis));
          targets.atMost(lookup + ", large / small", millis / before, 2);
        });
    table.print();
  }

  /**
   * Of the rows, 70% are done, 20% wait and 10% are dead. Their ids are as random as with unique.
   */
  private void fill(int rows) {
    jdbc.execute("truncate retry_calls");
    jdbc.execute(
        Table.text(
            """
            insert into retry_calls (task_name, task_instance, task_data, execution_time, picked, last_heartbeat, version, call_key)
            select 'work-' || n / 10 %% %d, md5(n::text)::uuid::text, %s,
              case when n <= %d or n %% 10 < 2 then now() + interval '1 day' when n %% 10 = 2 then %s else %s end,
              n <= %3$d, case when n <= %3$d then now() + interval '1 day' end, 1, 'key-' || n %% %6$d
            from generate_series(1, %7$d) n
            """,
            NAMES, data("null"), RUNNING, DEAD, DONE, rows / CALLS_PER_KEY, rows));
    jdbc.execute("vacuum analyze retry_calls"); // Autovacuum would do this too, but only later.
  }

  private static String data(String line) {
    return "convert_to('{\"format\":2,\"arguments\":[\"order\"],\"created\":\"2026-01-01T00:00:00Z\",\"attempts\":1,\"line\":' || coalesce('\"' || "
        + line
        + " || '\"', 'null') || '}', 'UTF8')";
  }

  private Map<String, Double> timeLookups(int rows) {
    var random = new Random(1);
    Map<String, Double> millis = new LinkedHashMap<>();
    List<String> ids =
        jdbc.queryForList(
            "select md5((1 + n::bigint * ? / ?)::text)::uuid::text from generate_series(0, ?) n",
            String.class,
            rows,
            SAMPLES,
            SAMPLES - 1);
    millis.put(
        "find",
        median(
            sample -> Assert.state(calls.find(ids.get(sample)).isPresent(), "A call is missing")));
    millis.put("a page of all", timePages(random, sample -> CallFilter.all()));
    millis.put(
        "a page by name",
        timePages(random, sample -> CallFilter.all().name("work-" + sample % NAMES)));
    millis.put(
        "a page by key",
        timePages(
            random, sample -> CallFilter.all().key("key-" + random.nextInt(rows / CALLS_PER_KEY))));
    for (CallState state : CallState.values()) {
      millis.put("a page of " + state, timePages(random, sample -> CallFilter.all().state(state)));
    }
    return millis;
  }

  /** The pages start all over the first quarter of the ids, so that each is full. */
  private double timePages(Random random, IntFunction<CallFilter> filters) {
    return median(
        sample -> {
          CallFilter filter = filters.apply(sample);
          int size =
              calls.list(filter, Table.text("%08x", random.nextInt(0x40000000)), PAGE).size();
          if (size != PAGE) {
            throw new IllegalStateException("A page of " + filter + " has " + size + " calls");
          }
        });
  }

  private static double median(IntConsumer lookup) {
    double[] millis = new double[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++) {
      long start = System.nanoTime();
      lookup.accept(sample);
      millis[sample] = (System.nanoTime() - start) / 1e6;
    }
    return new ListStatistics(millis).getPercentile(50);
  }

  private void redrives() {
    redrive(2000); // This loads the classes and fills the driver's caches.
    Redrive few = redrive(100);
    Redrive many = redrive(LETTERS);
    targets.note("MB of live heap at most, redriving 100 letters", few.heap() / 1e6);
    targets.note(Table.text("the same for %,d letters", LETTERS), many.heap() / 1e6);
    targets.atMost("many / few", (double) many.heap() / few.heap(), 1.05);
    targets.note(
        "letters redriven per second, while the heap is measured", LETTERS / many.seconds());
  }

  private record Redrive(long heap, double seconds) {}

  /** Half of the letters are in lines. The heap is collected and measured twice a second. */
  private Redrive redrive(int letters) {
    jdbc.execute("truncate retry_calls");
    jdbc.execute(
        Table.text(
            """
            insert into retry_calls (task_name, task_instance, task_data, execution_time, picked, version, line_position)
            select 'work-0', md5(n::text)::uuid::text, %s, %s, false, 1, case when n %% 2 = 0 then nextval('retry_calls_positions') end
            from generate_series(1, %d) n
            """,
            data("case when n % 2 = 0 then n % 100 end"), DEAD, letters));
    jdbc.execute("vacuum analyze retry_calls");
    long start = System.nanoTime();
    var redriven =
        CompletableFuture.supplyAsync(
            () -> calls.runNow(CallFilter.all().name("work-0").state(CallState.DEAD)));
    long heap = 0;
    do {
      heap = Math.max(heap, Heap.liveBytes());
      LockSupport.parkNanos(500_000_000);
    } while (!redriven.isDone());
    if (redriven.join() != letters) {
      throw new IllegalStateException(
          redriven.join() + " of " + letters + " letters were redriven");
    }
    return new Redrive(heap, (System.nanoTime() - start) / 1e9);
  }

  /** The rows have these names. No thread runs them. */
  static class Work {
    @Durable("work-0")
    @Retryable(strategy = "calls", key = "#key")
    public void zero(String key) {}

    @Durable("work-1")
    @Retryable("calls")
    public void one(String key) {}

    @Durable("work-2")
    @Retryable("calls")
    public void two(String key) {}

    @Durable("work-3")
    @Retryable("calls")
    public void three(String key) {}

    @Durable("work-4")
    @Retryable("calls")
    public void four(String key) {}
  }
}
