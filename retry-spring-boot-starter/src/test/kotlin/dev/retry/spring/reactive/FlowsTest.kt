package dev.retry.spring.reactive

import dev.retry.Outcome
import dev.retry.spring.Retries
import dev.retry.spring.Retryable
import dev.retry.spring.fixture.Flaky
import dev.retry.spring.runners.Failure
import dev.retry.spring.runners.Patience.eventually
import kotlinx.coroutines.CoroutineName
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.channelFlow
import kotlinx.coroutines.flow.emitAll
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.flow.flowOn
import kotlinx.coroutines.flow.single
import kotlinx.coroutines.flow.take
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.withContext
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test

class FlowsTest {

  open class Flows {
    @Retryable(fallback = "spare") open fun of(body: () -> Flow<Any?>): Flow<Any?> = body()

    fun spare(body: () -> Flow<Any?>): Flow<Any?> = flowOf("spare")
  }

  private fun after(flaky: Flaky, elements: Flow<Any?>) = flow {
    delay(1)
    flaky.call()
    emitAll(elements)
  }

  @Test
  fun nothingRunsBeforeCollectionAndEachCollectorCountsForItself() =
    withBean<Flows> { bean, events ->
      var bodies = 0
      val result = bean.of { if (++bodies % 3 == 0) flowOf("ok") else flow { throw Failure(1) } }
      assertThat(bodies).isZero()

      assertThat(result.toList() + result.toList()).containsExactly("ok", "ok")
      assertThat(events.finishes.map { it.attempts() }).containsExactly(3, 3)
    }

  @Test
  fun nullElementsPass() =
    withBean<Flows> { bean, _ ->
      val elements = after(Flaky(2), flowOf(null, "a", null))

      assertThat(bean.of { elements }.toList()).containsExactly(null, "a", null)
    }

  @Test
  fun aFlowThatHasEmittedIsNotRetriedAndHasNoFallback() =
    withBean<Flows> { bean, events ->
      val failure = Failure(1)
      val broken = flow {
        emit("a")
        throw failure
      }
      val seen = mutableListOf<Any?>()

      val result = runCatching { bean.of { broken }.toList(seen) }

      assertThat(result.exceptionOrNull()).isSameAs(failure)
      assertThat(seen).containsExactly("a")
      assertThat(events.outcomes()).containsExactly(Outcome.HARD_STOP)
    }

  @Test
  fun takeKeepsStepWithTheSourceWaitsForItsCleanUpAndCountsAsASuccess() =
    withBean<Flows> { bean, events ->
      val steps = mutableListOf<String>()
      val endless = flow {
        try {
          while (true) {
            steps += "emit"
            emit("a")
          }
        } finally {
          withContext(NonCancellable) { delay(1) }
          steps += "close"
        }
      }
      val elements = after(Flaky(1), endless)

      bean.of { elements }.take(2).collect { steps += "collect" }

      assertThat(steps).containsExactly("emit", "collect", "emit", "collect", "close")
      eventually { events.finishes.isNotEmpty() }
      assertThat(events.outcomes()).containsExactly(Outcome.SUCCESS)
    }

  @Test
  fun theCollectorsOwnFailureIsNotTheCalls() =
    withBean<Flows> { bean, events ->
      val failure = Failure(1)

      val result = runCatching { bean.of { flowOf("a") }.collect { throw failure } }

      assertThat(result.exceptionOrNull()).isSameAs(failure)
      assertThat(events.failures).isEmpty()
      assertThat(events.outcomes()).containsExactly(Outcome.SUCCESS)
    }

  @Test
  fun attemptsRunInTheCollectorsContextAndLeaveItNoNumber() =
    withBean<Flows> { bean, _ ->
      val flaky = Flaky(1)
      val seen = mutableListOf<String>()
      val retried = bean.of {
        val attempt = Retries.currentAttempt()
        flow {
          delay(1)
          seen += "${currentCoroutineContext()[CoroutineName]?.name} $attempt"
          emit(flaky.call())
        }
      }

      withContext(CoroutineName("report")) {
        retried.collect { seen += "collector ${Retries.currentAttempt()}" }
      }

      assertThat(seen).containsExactly("report 1", "report 2", "collector 0")
    }

  @Test
  fun flowsOnOtherDispatchersAreRetriedAndCanBeEmittedOnward() =
    withBean<Flows> { bean, _ ->
      val flaky = Flaky(2)
      val retried = bean.of { channelFlow { send(flaky.call()) }.flowOn(Dispatchers.IO) }

      assertThat(flow { emitAll(retried) }.flowOn(Dispatchers.Default).single()).isEqualTo("ok")
    }
}
