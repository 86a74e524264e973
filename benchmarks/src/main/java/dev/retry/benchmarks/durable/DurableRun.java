package dev.retry.benchmarks.durable;

import com.zaxxer.hikari.HikariDataSource;
import dev.retry.benchmarks.probe.Heap;
import dev.retry.benchmarks.probe.Patience;
import dev.retry.benchmarks.probe.Size;
import dev.retry.benchmarks.report.Table;
import dev.retry.benchmarks.report.Targets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.openjdk.jmh.util.ListStatistics;
import org.springframework.jdbc.core.JdbcTemplate;

/** Measures throughput, latency and a large table, in the empty database whose URL is given. */
public final class DurableRun {

  /** On two cores the compiler takes its share of the first four. */
  private static final int WARM_UP_ROUNDS = Integer.getInteger("warmUpRounds", 5);

  private static final int ROUNDS = Integer.getInteger("rounds", 15);
  private static final int WAITING = Size.of(1_000_000);
  private static final int DEAD = Size.of(100_000);
  private static final int SAMPLES = Math.max(20, Size.of(200));
  private static final int PAGE = 100;

  private final Targets targets = new Targets("Durable calls on Java " + Runtime.version());
  private final DurableApplication application;
  private final JdbcTemplate jdbc;

  private DurableRun(DurableApplication application, JdbcTemplate jdbc) {
    this.application = application;
    this.jdbc = jdbc;
  }

  public static void main(String[] args) {
    DurableRun run;
    try (var pool = new HikariDataSource()) {
      pool.setJdbcUrl(args[0]);
      try (var application = new DurableApplication(pool)) {
        run = new DurableRun(application, new JdbcTemplate(pool));
        try (var bare = new BareScheduler(pool, application.table())) {
          run.throughputBeside(bare);
        }
        if (!Boolean.getBoolean("onlyThroughput")) {
          run.largeAndSmallTable();
        }
      }
    }
    run.targets.printAndExit();
  }

  private void throughputBeside(BareScheduler bare) {
    List<Throughput> ours = new ArrayList<>();
    List<Throughput> ordered = new ArrayList<>();
    List<Throughput> theirs = new ArrayList<>();
    for (int round = 0; round < WARM_UP_ROUNDS; round++) {
      Throughput.of(application, jdbc);
      Throughput.of(application.withKeysAndOrder(), jdbc);
      Throughput.of(bare, jdbc);
    }
    for (int round = 0; round < ROUNDS; round++) {
      ours.add(Throughput.of(application, jdbc));
      ordered.add(Throughput.of(application.withKeysAndOrder(), jdbc));
      theirs.add(Throughput.of(bare, jdbc));
    }
    var table = new Table("Median calls per second", "Contestant", "Stored", "Run", "Both");
    addRow(table, "Retry", ours);
    addRow(table, "Retry, with keys and order", ordered);
    addRow(table, "db-scheduler", theirs);
    table.print();
    compare("without keys", ours, theirs, 0.9);
    compare("with keys and order", ordered, theirs, 0.6);
  }

  private void compare(String kind, List<Throughput> ours, List<Throughput> theirs, double least) {
    targets.atLeast(
        "calls run per second " + kind + ", ours / db-scheduler's",
        median(ours, Throughput::run) / median(theirs, Throughput::run),
        least);
    targets.atLeast(
        "the same with storing them",
        median(ours, Throughput::storedAndRun) / median(theirs, Throughput::storedAndRun),
        least);
  }

  private static void addRow(Table table, String contestant, List<Throughput> rounds) {
    table.row(
        contestant,
        Table.text("%,.0f", median(rounds, Throughput::stored)),
        Table.text("%,.0f", median(rounds, Throughput::run)),
        Table.text("%,.0f", median(rounds, Throughput::storedAndRun)));
  }

  /** The large table comes first, so that a warmer JVM cannot flatter it. */
  private void largeAndSmallTable() {
    fill(0, PAGE);
    millisToFirstAttempt();
    millisForAPage(PAGE);
    long heap = Heap.liveBytes();

    fill(WAITING, DEAD);
    double largeCall = millisToFirstAttempt();
    double largePage = millisForAPage(DEAD);
    Patience.require("the gauges show the rows", () -> application.gauge("dead") == DEAD);
    double growth = Heap.liveBytes() - heap;

    fill(0, PAGE);
    double smallCall = millisToFirstAttempt();
    double smallPage = millisForAPage(PAGE);

    String large = Table.text("%,d waiting and %,d dead", WAITING, DEAD);
    targets.under("median ms from commit to first attempt, idle", smallCall, 50);
    targets.note("the same with " + large, largeCall);
    targets.atMost("large / small", largeCall / smallCall, 2);
    targets.note("median ms for a page of 100 dead letters, the only rows", smallPage);
    targets.note("the same with " + large, largePage);
    targets.atMost("large / small", largePage / smallPage, 2);
    targets.note("KB that the heap grew", growth / 1000);
    // A reference to each row would take four.
    targets.under("bytes of heap per row", growth / (WAITING + DEAD), 1);
  }

  private void fill(int waiting, int dead) {
    jdbc.execute("truncate " + application.table());
    insert("waiting", waiting, "now() + interval '1 day' + n * interval '1 ms'", "null");
    insert("dead", dead, "'9999-01-01 00:00:00+00'", "\"ATTEMPTS_EXHAUSTED\"");
    jdbc.execute("vacuum analyze " + application.table()); // As autovacuum would, but not later.
  }

  private void insert(String idPrefix, int rows, String due, String outcome) {
    String data =
        "{\"format\":1,\"arguments\":[\"order\"],\"created\":\"2026-01-01T00:00:00Z\",\"attempts\":1,\"outcome\":"
            + outcome
            + "}";
    jdbc.update(
        "insert into "
            + application.table()
            + " (task_name, task_instance, task_data, execution_time, picked, version)"
            + " select ?, ? || lpad(n::text, 30, '0'), convert_to(?, 'UTF8'), "
            + due
            + ", false, 1 from generate_series(1, ?) n",
        DurableApplication.NAME,
        idPrefix,
        data,
        rows);
  }

  private double millisToFirstAttempt() {
    return median(
        IntStream.range(0, SAMPLES)
            .mapToDouble(
                sample -> {
                  LockSupport.parkNanos(25_000_000); // Lets the workers fall idle.
                  var began = new CompletableFuture<Long>();
                  application.onCall(() -> began.complete(System.nanoTime()));
                  long commit = application.storeInTransaction();
                  return (began.orTimeout(1, TimeUnit.MINUTES).join() - commit) / 1e6;
                }));
  }

  /** The pages are spread over all the dead letters. */
  private double millisForAPage(int dead) {
    int pages = 10 * SAMPLES;
    return median(
        IntStream.range(0, pages)
            .mapToDouble(
                page -> {
                  String after = Table.text("dead%030d", (long) (dead - PAGE) * page / pages);
                  long start = System.nanoTime();
                  int size = application.deadLetters().list(after, PAGE).size();
                  if (size != PAGE) {
                    throw new IllegalStateException("The page after " + after + " has " + size);
                  }
                  return (System.nanoTime() - start) / 1e6;
                }));
  }

  private static double median(List<Throughput> rounds, ToDoubleFunction<Throughput> figure) {
    return median(rounds.stream().mapToDouble(figure));
  }

  private static double median(DoubleStream figures) {
    return new ListStatistics(figures.toArray()).getPercentile(50);
  }
}
