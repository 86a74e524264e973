package dev.retry.benchmarks.speed;

import dev.retry.benchmarks.annotated.Application;
import dev.retry.benchmarks.annotated.ProtectedService;
import dev.retry.benchmarks.contest.Contestant;
import java.util.concurrent.TimeUnit;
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
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;

/** An annotated call that succeeds under a limit on concurrent calls, which it never reaches. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the state up.
public class ConcurrentCalls {

  @Param({"RETRY", "SPRING", "RESILIENCE4J"})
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

  @Benchmark
  public String oneThread() {
    return service.callLimited();
  }

  @Benchmark
  @Threads(2)
  public String twoThreads() {
    return service.callLimited();
  }
}
