package dev.retry.spring.runners;

import dev.retry.spring.runners.scenarios.NonBlockingScenarios;
import dev.retry.spring.runners.scenarios.NullResultScenarios;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class FluxRunnerTest extends Suite<FluxRunnerTest.Fluxes>
    implements NonBlockingScenarios, NullResultScenarios {

  static class Fluxes extends Service<Flux<?>> {
    @Override
    protected Flux<?> within(Callable<Flux<?>> call) {
      return Mono.fromCallable(call).subscribeOn(Schedulers.parallel()).flatMapMany(inner -> inner);
    }

    @Override
    protected Flux<?> convert(CompletableFuture<?> result) {
      return Mono.fromFuture(result).flux();
    }
  }

  FluxRunnerTest() {
    super(Fluxes.class);
  }

  @Override
  protected Future<?> start(Fluxes bean, Kind kind, Work work) throws Exception {
    return Service.call(bean, kind, work).singleOrEmpty().toFuture();
  }
}
