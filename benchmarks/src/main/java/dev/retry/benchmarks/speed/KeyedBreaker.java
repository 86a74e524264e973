package dev.retry.benchmarks.speed;

import dev.retry.benchmarks.annotated.Application;
import dev.retry.benchmarks.annotated.ProtectedService;
import dev.retry.benchmarks.contest.Contestant;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** An annotated call that succeeds, with a circuit breaker for each of 200 hosts. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the state up.
public class KeyedBreaker {

  @Param({"RETRY", "RESILIENCE4J"})
  public Contestant contestant;

  private Application application;
  private ProtectedService service;

  @Setup
  public void start() {
    application = ProtectedService.start(contestant);
    service = application.proxied(ProtectedService.class);
  }

  @TearDown
  public void stop() {
    application.close();
  }

  /** The hosts that one thread calls in turn. */
  @State(Scope.Thread)
  public static class Hosts {
    private final String[] names =
        IntStream.range(0, 200).mapToObj(i -> "host-" + i).toArray(String[]::new);
    private int position;

    String next() {
      position = position + 1 == names.length ? 0 : position + 1;
      return names[position];
    }
  }

  @Benchmark
  public String oneThread(Hosts hosts) {
    return service.callHost(hosts.next());
  }
}
