package dev.retry.spring.runners;

import dev.retry.spring.runners.scenarios.NestingScenarios;
import dev.retry.spring.runners.scenarios.UntilScenarios;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

class BlockingRunnerTest extends Suite<BlockingRunnerTest.Values>
    implements UntilScenarios, NestingScenarios {

  static class Values extends SingleService<Object> {
    @Override
    protected Object convert(CompletableFuture<?> result) throws Exception {
      try {
        return result.get();
      } catch (ExecutionException failed) {
        throw (Exception) failed.getCause();
      } finally {
        result.cancel(true);
      }
    }
  }

  BlockingRunnerTest() {
    super(Values.class);
  }

  @Override
  protected Future<?> start(Values bean, Kind kind, Work work) {
    var call = new FutureTask<>(() -> Service.call(bean, kind, work));
    new Thread(call).start();
    return call;
  }
}
