package dev.retry.benchmarks.speed;

import dev.retry.benchmarks.annotated.Application;
import dev.retry.benchmarks.annotated.Service;
import dev.retry.benchmarks.contest.Contestant;
import dev.retry.benchmarks.contest.Flaky;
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
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * A call of an annotated method through its Spring proxy. Only Retry records metrics. The name of
 * each benchmark tells {@link #start} how the method fails, and whether the application has a
 * transaction manager.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 7, time = 1)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the state up.
public class AnnotatedCall {

  @Param({"FLOOR", "RETRY", "SPRING", "SPRING_RETRY", "RESILIENCE4J"})
  public Contestant contestant;

  private Application application;
  private Service service;

  @Setup
  public void start(BenchmarkParams benchmark) {
    String name = benchmark.getBenchmark();
    application = new Application(contestant, name.endsWith("WithManager"));
    service = application.proxied(Service.class);
    service.use(new Flaky(name.contains(".two") ? 2 : 0, 1, name.contains("NewExceptions")));
  }

  @TearDown
  public void stop() {
    application.verify();
    application.close();
  }

  @Benchmark
  public String success() {
    return service.call();
  }

  @Benchmark
  public String twoFailures() {
    return service.call();
  }

  @Benchmark
  public String twoNewExceptions() {
    return service.call();
  }

  @Benchmark
  public String successWithManager() {
    return service.call();
  }

  @Benchmark
  public String twoFailuresWithManager() {
    return service.call();
  }

  @Benchmark
  public String twoNewExceptionsWithManager() {
    return service.call();
  }
}
