package dev.retry.benchmarks.durable;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.HexFormat;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.openjdk.jmh.util.ListStatistics;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.Assert;
import org.springframework.util.DigestUtils;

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
  private static final int SAMPLES = 1000;

  private static final String DEAD = "timestamptz '9999-01-01 00:00:00+00'";
  private static final String DONE = "timestamptz '9998-01-01 00:00:00+00'";

  private final Targets targets =
      new Targets("Lookups of durable calls on Java " + Runtime.version());
  private final Filled small;
  private final Filled large;
  private final JdbcTemplate jdbc;

  /** A table, its number of rows, and the bean of an application that uses the table. */
  private record Filled(String table, int rows, DurableCalls calls) {}

  private LookupRun(Filled small, Filled large, JdbcTemplate jdbc) {
    this.small = small;
    this.large = large;
    this.jdbc = jdbc;
  }

  public static void main(String[] args) {
    LookupRun run;
    try (var pool = new HikariDataSource()) {
      pool.setJdbcUrl(args[0]);
      try (var small = start(pool, "small_calls");
          var large = start(pool, "large_calls")) {
        run =
            new LookupRun(
                new Filled("small_calls", SMALL, small.getBean(DurableCalls.class)),
                new Filled("large_calls", LARGE, large.getBean(DurableCalls.class)),
                new JdbcTemplate(pool));
        run.lookups();
        run.redrives();
      }
    }
    run.targets.printAndExit();
  }

  private static ConfigurableApplicationContext start(DataSource pool, String table) {
    return new SpringApplicationBuilder(DurableApplication.Settings.class, Work.class)
        .bannerMode(Banner.Mode.OFF)
        .properties(
            "retry.strategies.calls.max-attempts=3",
            "retry.durable.table=" + table,
            "retry.durable.initialize-schema=always",
            "retry.durable.threads=0",
            "retry.durable.poll-interval=1m")
        .initializers(starting -> starting.getBeanFactory().registerSingleton("pool", pool))
        .run();
  }

  private void lookups() {
    fill(small);
    fill(large);
    var random = new Random(1);
    var table =
        new Table(
            "Median ms", "Lookup", Table.text("%,d rows", SMALL), Table.text("%,d rows", LARGE));
    compare(table, "find", filled -> find(filled, random));
    compare(table, "a page of all", filled -> page(filled, CallFilter.all(), random));
    compare(
        table,
        "a page by name",
        filled -> page(filled, CallFilter.all().name("work-" + random.nextInt(NAMES)), random));
    compare(
        table,
        "a page by key",
        filled ->
            page(
                filled,
                CallFilter.all().key("key-" + random.nextInt(filled.rows() / CALLS_PER_KEY)),
                random));
    for (CallState state : CallState.values()) {
      compare(
          table,
          "a page of " + state,
          filled -> page(filled, CallFilter.all().state(state), random));
    }
    table.print();
  }

  /**
   * Of the rows, 70% are done, 20% wait and 10% are dead. Their ids are as random as with unique.
   */
  private void fill(Filled filled) {
    int rows = filled.rows();
    jdbc.execute(
        Table.text(
            """
            insert into %8$s (task_name, task_instance, task_data, execution_time, picked, last_heartbeat, version, call_key)
            select 'work-' || n / 10 %% %d, md5(n::text)::uuid::text, %s,
              case when n <= %d or n %% 10 < 2 then now() + interval '1 day' when n %% 10 = 2 then %s else %s end,
              n <= %3$d, case when n <= %3$d then now() + interval '1 day' end, 1, 'key-' || n %% %6$d
            from generate_series(1, %7$d) n
            """,
            NAMES, data("null"), RUNNING, DEAD, DONE, rows / CALLS_PER_KEY, rows, filled.table()));
    jdbc.execute(
        "vacuum analyze " + filled.table()); // Autovacuum would do this too, but only later.
  }

  private static String data(String line) {
    return "convert_to('{\"format\":2,\"arguments\":[\"order\"],\"created\":\"2026-01-01T00:00:00Z\",\"attempts\":1,\"line\":' || coalesce('\"' || "
        + line
        + " || '\"', 'null') || '}', 'UTF8')";
  }

  /** The two tables take turns, so that a change in the machine's speed hits both alike. */
  private void compare(Table table, String name, Consumer<Filled> lookup) {
    var onSmall = new ListStatistics();
    var onLarge = new ListStatistics();
    for (int sample = 0; sample < SAMPLES; sample++) {
      lookup.accept(small); // This warms the JVM, and leaves the large table as cold as it is.
    }
    for (int sample = 0; sample < SAMPLES; sample++) {
      long start = System.nanoTime();
      lookup.accept(small);
      long between = System.nanoTime();
      lookup.accept(large);
      onLarge.addValue((System.nanoTime() - between) / 1e6);
      onSmall.addValue((between - start) / 1e6);
    }
    double before = onSmall.getPercentile(50);
    double after = onLarge.getPercentile(50);
    table.row(name, Table.text("%.2f", before), Table.text("%.2f", after));
    targets.atMost(name + ", large / small", after / before, 2);
  }

  private static void find(Filled filled, Random random) {
    String digest =
        DigestUtils.md5DigestAsHex(
            String.valueOf(1 + random.nextInt(filled.rows())).getBytes(UTF_8));
    var id =
        new UUID(
            HexFormat.fromHexDigitsToLong(digest, 0, 16),
            HexFormat.fromHexDigitsToLong(digest, 16, 32));
    Assert.state(filled.calls().find(id.toString()).isPresent(), "A call is missing");
  }

  /** The page starts anywhere in the first quarter of the ids, so that it is full. */
  private static void page(Filled filled, CallFilter filter, Random random) {
    String after = HexFormat.of().toHexDigits(random.nextInt(0x40000000));
    Assert.state(filled.calls().list(filter, after, PAGE).size() == PAGE, "A page is not full");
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
    jdbc.execute("truncate large_calls");
    jdbc.execute(
        Table.text(
            """
            insert into large_calls (task_name, task_instance, task_data, execution_time, picked, version, line_position)
            select 'work-0', md5(n::text)::uuid::text, %s, %s, false, 1, case when n %% 2 = 0 then nextval('large_calls_positions') end
            from generate_series(1, %d) n
            """,
            data("case when n % 2 = 0 then n % 100 end"), DEAD, letters));
    jdbc.execute("vacuum analyze large_calls");
    long start = System.nanoTime();
    var redriven =
        CompletableFuture.supplyAsync(
            () -> large.calls().runNow(CallFilter.all().name("work-0").state(CallState.DEAD)));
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
