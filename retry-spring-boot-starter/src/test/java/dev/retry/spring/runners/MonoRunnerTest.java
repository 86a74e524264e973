package dev.retry.spring.runners;

import dev.retry.spring.runners.scenarios.NonBlockingScenarios;
import dev.retry.spring.runners.scenarios.NullResultScenarios;
import dev.retry.spring.runners.scenarios.UntilScenarios;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class MonoRunnerTest extends Suite<MonoRunnerTest.Monos>
    implements NonBlockingScenarios, NullResultScenarios, UntilScenarios {

  static class Monos extends SingleService<Mono<?>> {
    @Override
    protected Mono<?> within(Callable<Mono<?>> call) {
      return Mono.fromCallable(call).subscribeOn(Schedulers.parallel()).flatMap(inner -> inner);
    }

    @Override
    protected Mono<?> convert(CompletableFuture<?> result) {
      return Mono.fromFuture(result);
    }
  }

  MonoRunnerTest() {
    super(Monos.class);
  }

  @Override
  protected Future<?> start(Monos bean, Kind kind, Work work) throws Exception {
    return Service.call(bean, kind, work).toFuture();
  }
}
