package dev.retry.spring.reactive

import dev.retry.RetryLimitExceededException
import dev.retry.spring.Retryable
import dev.retry.spring.runners.Kind
import dev.retry.spring.runners.Suite
import dev.retry.spring.runners.Work
import dev.retry.spring.runners.scenarios.NonBlockingScenarios
import dev.retry.spring.runners.scenarios.UntilScenarios
import java.util.concurrent.Future
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.future.await
import kotlinx.coroutines.future.future
import kotlinx.coroutines.withContext

class SuspendRunnerTest :
  Suite<SuspendRunnerTest.Functions>(Functions::class.java), NonBlockingScenarios, UntilScenarios {

  open class Functions {
    @Retryable("work") open suspend fun plain(work: Work): Any? = work.attempt().await()

    @Retryable(strategy = "work", key = "#work.key")
    open suspend fun keyed(work: Work): Any? = work.attempt().await()

    @Retryable(strategy = "work", key = "#work.key")
    open suspend fun nested(work: Work, proxy: Functions): Any? =
      withContext(Dispatchers.Default) { proxy.keyed(work) }

    @Retryable(strategy = "work", key = "#work.key", fallback = "backup")
    open suspend fun withFallback(work: Work): Any? = work.attempt().await()

    @Retryable(strategy = "work", until = "#result == 'done'")
    open suspend fun polled(work: Work): Any? = work.attempt().await()

    suspend fun backup(work: Work, limit: RetryLimitExceededException): Any? =
      work.fallback(limit).await()
  }

  // Unconfined is what Spring calls a suspending controller with.
  override fun start(bean: Functions, kind: Kind, work: Work): Future<*> =
    CoroutineScope(Dispatchers.Unconfined).future {
      when (kind) {
        Kind.PLAIN -> bean.plain(work)
        Kind.KEYED -> bean.keyed(work)
        Kind.NESTED -> bean.nested(work, bean)
        Kind.FALLBACK -> bean.withFallback(work)
        Kind.UNTIL -> bean.polled(work)
      }
    }
}
