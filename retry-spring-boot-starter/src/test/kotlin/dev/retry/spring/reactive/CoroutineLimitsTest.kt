package dev.retry.spring.reactive

import dev.retry.spring.Retries
import dev.retry.spring.Retryable
import dev.retry.spring.fixture.Apps
import java.io.IOException
import java.util.concurrent.CopyOnWriteArrayList
import java.util.concurrent.atomic.AtomicInteger
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.emitAll
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeout
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test

/** What timeouts and a budget's turns mean for coroutines. */
class CoroutineLimitsTest {
  open class Bean {
    @Retryable open suspend fun one(body: suspend () -> Any): Any = body()

    @Retryable("timed") open fun timed(body: Flow<String>): Flow<String> = body

    @Retryable("scarce") open fun scarce(body: Flow<String>): Flow<String> = body
  }

  private val app =
    Apps.app(
        "retry.strategies: {timed.attempt-timeout: 300ms, scarce: {budget: 10%, budget-tokens: 1}}"
      )
      .withBean(Bean::class.java)

  private fun failingOnce(then: Flow<String>): Flow<String> {
    val attempts = AtomicInteger()
    return flow { if (attempts.incrementAndGet() == 1) throw IOException() else emitAll(then) }
  }

  @Test
  fun aFunctionHasOneIdOnEveryDispatcher() =
    withBean<Bean>(app) { bean, _ ->
      val ids = CopyOnWriteArrayList<String>()
      bean.one {
        withContext(Dispatchers.IO) { ids += Retries.currentCallId() }
        if (Retries.currentAttempt() == 1) throw IOException() else "ok"
      }
      assertThat(ids).hasSize(2).containsOnly(ids[0])
    }

  @Test
  fun aFlowThatIsSlowToStopDoesNotUseUpItsOtherAttempts() =
    withBean<Bean>(app) { bean, _ ->
      val attempts = AtomicInteger()
      val slowOnce = flow {
        if (attempts.incrementAndGet() == 1) withContext(NonCancellable) { delay(1000) }
        emit("a")
      }
      assertThat(bean.timed(slowOnce).toList()).containsExactly("a")
      assertThat(attempts).hasValue(2)
    }

  @Test
  fun aFlowLendsItsTurnAlsoAfterItHasSuspended() =
    withBean<Bean>(app) { bean, _ ->
      val inner = flow {
        delay(1)
        emitAll(bean.scarce(failingOnce(flow { emit("ok") })))
      }
      val beforeALongTurnIsFreedAnyway = 9_000L
      withTimeout(beforeALongTurnIsFreedAnyway) {
        assertThat(bean.scarce(failingOnce(inner)).toList()).containsExactly("ok")
      }
    }
}
