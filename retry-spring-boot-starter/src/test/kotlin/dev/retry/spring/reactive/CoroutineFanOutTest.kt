package dev.retry.spring.reactive

import dev.retry.CircuitOpenException
import dev.retry.spring.Retryable
import dev.retry.spring.fixture.Apps
import dev.retry.test.VirtualClock
import java.io.IOException
import java.time.Duration
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineStart.UNDISPATCHED
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.consumeAsFlow
import kotlinx.coroutines.flow.first
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.launch
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test

/** One request makes several calls at once, on one circuit or one limit. */
class CoroutineFanOutTest {

  open class Client(open val clock: VirtualClock) {
    @Retryable("server") open suspend fun get(server: suspend () -> String): String = server()

    @Retryable("server") open fun stream(elements: Flow<String>): Flow<String> = elements
  }

  private fun app(entry: String) =
    Apps.app("retry.strategies.server: $entry").withBean(Client::class.java)

  @Test
  fun aCircuitUnderCoroutineScopeClosesAfterTheRecovery() =
    withBean<Client>(app("{max-attempts: 2, circuit-breaker: 100%, circuit-window: 2}")) { client, _
      ->
      runCatching { client.get { throw IOException() } }
      assertThat(runCatching { client.get { "ok" } }.exceptionOrNull())
        .isInstanceOf(CircuitOpenException::class.java)
      client.clock.advance(Duration.ofSeconds(10))

      val succeeded =
        List(5) {
          runCatching {
            coroutineScope {
              // The server answers only once all calls of the request have been made.
              val answer = CompletableDeferred<String>()
              val calls = List(4) { async(start = UNDISPATCHED) { client.get { answer.await() } } }
              yield()
              answer.complete("ok")
              calls.awaitAll()
            }
          }
            .isSuccess
        }

      assertThat(succeeded).endsWith(true, true)
    }

  @Test
  fun aFlowHoldsItsPlaceUntilItEnds() =
    withBean<Client>(app("{max-concurrent: 1}")) { client, _ ->
      val elements = Channel<String>()
      val seen = mutableListOf<String>()
      launch { client.stream(elements.consumeAsFlow()).collect { seen += it } }
      elements.send("first")

      val queued = async(start = UNDISPATCHED) { client.get { "queued".also { seen += it } } }
      elements.send("second")
      elements.close()

      queued.await()
      assertThat(seen).containsExactly("first", "second", "queued")
      // A collector that leaves early gives the place back too.
      assertThat(client.stream(flowOf("a", "b")).first()).isEqualTo("a")
      assertThat(client.get { "c" }).isEqualTo("c")
    }
}
