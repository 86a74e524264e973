package dev.retry.benchmarks.outage;

import dev.retry.Attempt;
import dev.retry.Retry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Calls that arrive evenly, and what became of each. */
record Traffic(List<Call> calls) {

  /** Times are in seconds. */
  record Call(double start, double end, List<Double> requests, boolean succeeded) {
    double seconds() {
      return end - start;
    }
  }

  /** Spreads the calls over so many seconds, and runs the world until all have ended. */
  static Traffic run(
      World world,
      Retry.Builder settings,
      int count,
      int seconds,
      Function<Attempt, CompletableFuture<Boolean>> server) {
    Retry retry = settings.build();
    List<Call> calls = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      double start = (double) i * seconds / count;
      List<Double> requests = new ArrayList<>();
      Retry.AttemptOperation<CompletableFuture<Boolean>, RuntimeException> operation =
          attempt -> {
            requests.add(world.seconds());
            return server.apply(attempt);
          };
      world.at(
          start,
          () -> {
            var unused =
                retry
                    .callAsyncWithAttempt(operation)
                    .handle(
                        (value, failure) ->
                            calls.add(new Call(start, world.seconds(), requests, failure == null)));
          });
    }
    world.run();
    if (calls.size() != count) {
      throw new IllegalStateException("Of " + count + " calls, " + calls.size() + " have ended");
    }
    return new Traffic(calls);
  }

  Traffic begunIn(BadTime time) {
    return new Traffic(calls.stream().filter(call -> time.contains(call.start())).toList());
  }

  int requests() {
    return calls.stream().mapToInt(call -> call.requests().size()).sum();
  }

  int retries() {
    return requests() - calls.size();
  }

  double attemptsPerCall() {
    return (double) requests() / calls.size();
  }

  double percentSucceeded() {
    return 100.0 * calls.stream().filter(Call::succeeded).count() / calls.size();
  }

  /** The requests that are sent in each second. */
  Load load(int seconds) {
    var load = new Load(1, seconds);
    calls.forEach(call -> call.requests().forEach(load::count));
    return load;
  }
}
