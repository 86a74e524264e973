package dev.retry.spring.runners;

import dev.retry.spring.runners.scenarios.NonBlockingScenarios;
import dev.retry.spring.runners.scenarios.NullResultScenarios;
import dev.retry.spring.runners.scenarios.UntilScenarios;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;

class StageRunnerTest extends Suite<StageRunnerTest.Stages>
    implements NonBlockingScenarios, NullResultScenarios, UntilScenarios {

  static class Stages extends SingleService<CompletionStage<?>> {
    @Override
    protected CompletionStage<?> convert(CompletableFuture<?> result) {
      return result;
    }
  }

  StageRunnerTest() {
    super(Stages.class);
  }

  @Override
  protected Future<?> start(Stages bean, Kind kind, Work work) throws Exception {
    return Service.call(bean, kind, work).toCompletableFuture();
  }
}
