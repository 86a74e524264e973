package dev.retry.benchmarks.speed;

import dev.retry.benchmarks.contest.Contestant;
import dev.retry.benchmarks.contest.Protections;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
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
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;

/** A blocking call that succeeds, through a circuit breaker that all threads share. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the state up.
public class ClosedBreaker {

  @Param({"RETRY", "RESILIENCE4J"})
  public Contestant contestant;

  private Supplier<String> call;

  @Setup
  public void build() {
    call = Protections.breaker(contestant);
  }

  @Benchmark
  public String oneThread() {
    return call.get();
  }

  @Benchmark
  @Threads(2)
  public String twoThreads() {
    return call.get();
  }
}
