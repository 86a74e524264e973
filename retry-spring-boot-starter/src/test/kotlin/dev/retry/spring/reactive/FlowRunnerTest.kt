package dev.retry.spring.reactive

import dev.retry.spring.runners.Kind
import dev.retry.spring.runners.Service
import dev.retry.spring.runners.Suite
import dev.retry.spring.runners.Work
import dev.retry.spring.runners.scenarios.NonBlockingScenarios
import dev.retry.spring.runners.scenarios.NullResultScenarios
import java.util.concurrent.Callable
import java.util.concurrent.CompletableFuture
import java.util.concurrent.Future
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.emitAll
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.flowOn
import kotlinx.coroutines.flow.single
import kotlinx.coroutines.future.await
import kotlinx.coroutines.future.future

class FlowRunnerTest :
  Suite<FlowRunnerTest.Flows>(Flows::class.java), NonBlockingScenarios, NullResultScenarios {

  open class Flows : Service<Flow<Any?>>() {
    override fun convert(result: CompletableFuture<*>): Flow<Any?> = flow { emit(result.await()) }

    override fun within(call: Callable<Flow<Any?>>): Flow<Any?> = flow {
      emitAll(call.call())
    }
      .flowOn(Dispatchers.Default)
  }

  override fun start(bean: Flows, kind: Kind, work: Work): Future<*> =
    CoroutineScope(Dispatchers.Unconfined).future { Service.call(bean, kind, work).single() }
}
