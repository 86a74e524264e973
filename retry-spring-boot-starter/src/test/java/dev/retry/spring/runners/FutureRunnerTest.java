package dev.retry.spring.runners;

import dev.retry.spring.runners.scenarios.NonBlockingScenarios;
import dev.retry.spring.runners.scenarios.NullResultScenarios;
import dev.retry.spring.runners.scenarios.UntilScenarios;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

class FutureRunnerTest extends Suite<FutureRunnerTest.Futures>
    implements NonBlockingScenarios, NullResultScenarios, UntilScenarios {

  static class Futures extends SingleService<CompletableFuture<?>> {
    @Override
    protected CompletableFuture<?> convert(CompletableFuture<?> result) {
      return result;
    }
  }

  FutureRunnerTest() {
    super(Futures.class);
  }

  @Override
  protected Future<?> start(Futures bean, Kind kind, Work work) throws Exception {
    return Service.call(bean, kind, work);
  }
}
