package dev.retry.spring.reactive

import dev.retry.Outcome
import dev.retry.spring.Retries
import dev.retry.spring.Retryable
import dev.retry.spring.fixture.Apps
import dev.retry.spring.fixture.Flaky
import dev.retry.spring.runners.Failure
import dev.retry.spring.runners.Patience
import dev.retry.spring.runners.scenarios.CallerState
import kotlinx.coroutines.CoroutineName
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.TimeoutCancellationException
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.reactive.asFlow
import kotlinx.coroutines.reactor.awaitSingle
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeout
import kotlinx.coroutines.withTimeoutOrNull
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.springframework.aop.support.AopUtils
import reactor.core.publisher.Flux
import reactor.core.publisher.Mono

class SuspendFunctionsTest {

  open class Functions {
    @Retryable open suspend fun <T> call(body: suspend () -> T): T = body()

    @Retryable
    open suspend fun unit(flaky: Flaky) {
      delay(1)
      flaky.call()
    }

    @Retryable(until = "#result > 2") open suspend fun count(): Int = Retries.currentAttempt()

    @Retryable
    open suspend fun letters(connection: Flaky, stream: Flaky): Flow<String> {
      connection.call()
      return flow { emit(stream.call()) }
    }

    @Retryable open suspend fun mono(flaky: Flaky): Mono<String> = Mono.fromCallable(flaky::call)

    @Retryable
    open suspend fun flux(flaky: Flaky): Flux<String> = Mono.fromCallable(flaky::call).repeat(1)
  }

  open class Stock(private val warehouse: suspend (String) -> Int) {
    @Retryable(fallback = "assumeNone")
    open suspend fun count(sku: String): Int =
      withTimeoutOrNull(2_000) { warehouse(sku) } ?: error("the warehouse is slow")

    suspend fun assumeNone(sku: String): Int = 0
  }

  interface Remote {
    @Retryable suspend fun fetch(flaky: Flaky): String
  }

  class FinalRemote : Remote {
    override suspend fun fetch(flaky: Flaky): String {
      delay(1)
      return flaky.call()
    }
  }

  @Test
  fun aThrowAfterASuspensionIsRetried() =
    withBean<Functions> { bean, _ ->
      val flaky = Flaky(2)

      assertThat(bean.unit(flaky)).isEqualTo(Unit)
      assertThat(flaky.calls()).isEqualTo(3)
    }

  @Test
  fun untilTestsWhatTheFunctionResumesWith() =
    withBean<Functions> { bean, _ -> assertThat(bean.count()).isEqualTo(3) }

  @Test
  fun theAttemptNumberSurvivesSuspensionsAndStaysInside() =
    withBean<Functions> { bean, _ ->
      // An unconfined caller would resume within the IO thread's context, as with any element.
      val callersAndWorkers =
        listOf(
          coroutineContext to Dispatchers.IO,
          Dispatchers.Default to Dispatchers.IO,
          Dispatchers.Unconfined to null,
        )
      for ((caller, worker) in callersAndWorkers) {
        val flaky = Flaky(2)
        val seen = mutableListOf<Int>()
        withContext(caller) {
          bean.call {
            delay(1)
            seen +=
              if (worker == null) Retries.currentAttempt()
              else withContext(worker) { Retries.currentAttempt() }
            flaky.call()
          }
          seen += Retries.currentAttempt()
        }

        assertThat(seen).containsExactly(1, 2, 3, 0)
      }
    }

  @Test
  fun everyAttemptRunsInTheCallersCoroutineContext() =
    withBean<Functions> { bean, _ ->
      val caller = Thread.currentThread()
      val flaky = Flaky(2)
      val seen = mutableListOf<Pair<String?, Thread>>()

      withContext(CoroutineName("checkout")) {
        bean.call {
          seen += currentCoroutineContext()[CoroutineName]?.name to Thread.currentThread()
          flaky.call()
        }
      }

      assertThat(seen).hasSize(3).containsOnly("checkout" to caller)
    }

  @Test
  fun aLaterAttemptKeepsTheCallersThreadLocalsOnAnyDispatcher() =
    withBean<Functions> { bean, _ ->
      val flaky = Flaky(1)

      val seen = CallerState.during {
        runBlocking {
          bean.call {
            flaky.call()
            withContext(Dispatchers.IO) { CallerState.ofThisThread() }
          }
        }
      }

      assertThat(seen).isEqualTo(CallerState.PRESENT)
    }

  @Test
  fun theCallersTimeOutCancelsTheCall() =
    withBean<Functions> { bean, events ->
      val timedOut = runCatching { withTimeout(50) { bean.call<String> { awaitCancellation() } } }

      assertThat(timedOut.exceptionOrNull()).isInstanceOf(TimeoutCancellationException::class.java)
      Patience.eventually { events.finishes.isNotEmpty() }
      assertThat(events.outcomes()).containsExactly(Outcome.CANCELLED)
    }

  @Test
  fun aTimeOutInsideTheFunctionCancelsTheCall() =
    withBean<Functions> { bean, events ->
      val timedOut = runCatching { bean.call<String> { withTimeout(1) { awaitCancellation() } } }

      assertThat(timedOut.exceptionOrNull()).isInstanceOf(TimeoutCancellationException::class.java)
      assertThat(events.finishes.map { it.outcome() to it.attempts() })
        .containsExactly(Outcome.CANCELLED to 1)
    }

  @Test
  fun aSuspendingFallbackNeedNotTakeTheLimit() {
    val down: suspend (String) -> Int = { throw Failure(1) }
    withBean<Stock>(Apps.app().withBean(Stock::class.java, down)) { stock, events ->
      assertThat(stock.count("tea")).isEqualTo(0)
      assertThat(events.failures).hasSize(3)
    }
  }

  @Test
  fun aFunctionThatReturnsAFlowIsRetriedWhicheverOfTheTwoFails() =
    withBean<Functions> { bean, events ->
      assertThat(bean.letters(Flaky(1), Flaky(1)).toList()).containsExactly("ok")
      assertThat(events.failures).hasSize(2)
    }

  @Test
  fun aFunctionThatReturnsAPublisherGivesOneThatIsRetried() =
    withBean<Functions> { bean, _ ->
      assertThat(bean.mono(Flaky(2)).awaitSingle()).isEqualTo("ok")
      assertThat(bean.flux(Flaky(2)).asFlow().toList()).containsExactly("ok", "ok")
    }

  @Test
  fun anInterfaceProxyRetriesAFinalClass() =
    withBean<Remote>(
      Apps.app()
        .withBean(FinalRemote::class.java)
        .withPropertyValues("spring.aop.proxy-target-class=false")
    ) { remote, _ ->
      assertThat(AopUtils.isJdkDynamicProxy(remote)).isTrue()
      assertThat(remote.fetch(Flaky(2))).isEqualTo("ok")
    }
}
