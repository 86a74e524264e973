package dev.retry.spring.reactive

import dev.retry.spring.Retryable
import dev.retry.spring.fixture.Apps.app
import dev.retry.spring.fixture.Apps.refusal
import dev.retry.spring.fixture.Flaky
import dev.retry.spring.fixture.RetryLog
import kotlin.time.Duration
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.emptyFlow
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.extension.RegisterExtension
import org.springframework.boot.test.context.FilteredClassLoader

class KotlinStartUpTest {

  @JvmField @RegisterExtension val log = RetryLog()

  class Closed {
    @Retryable fun load() = "ok"
  }

  open class HalfOpen {
    @Retryable suspend fun load() = "ok"
  }

  open class NoSingleResult {
    @Retryable(until = "#result != null") open fun all(): Flow<String> = emptyFlow()

    @Retryable(until = "#result != null") open suspend fun later(): Flow<String> = emptyFlow()

    @Retryable(until = "#result != null") open suspend fun unit() {}
  }

  open class BlockingFallback {
    @Retryable(fallback = "spare") open suspend fun load(id: String) = id

    fun spare(id: String) = id
  }

  open class WrongFallback {
    @Retryable(fallback = "spare") open suspend fun load(id: String) = id

    suspend fun spare(id: String) = 0
  }

  open class SelfCalling {
    @Retryable open fun load() = "ok"

    @Retryable open suspend fun fetch() = "ok"

    open fun direct() = load()

    open fun inLambda() = Runnable { load() }

    open suspend fun afterDelay(): Int {
      delay(1)
      return fetch().length
    }
  }

  open class Defaults {
    @Retryable open fun load(flaky: Flaky, suffix: String = "!") = flaky.call() + suffix

    @Retryable open suspend fun fetch(flaky: Flaky, suffix: String = "!") = flaky.call() + suffix
  }

  open class ValueClasses {
    @Retryable(fallback = "spare") open fun load(flaky: Flaky, within: Duration) = flaky.call()

    fun spare(flaky: Flaky, within: Duration) = "spare"
  }

  @Test
  fun aClassThatIsNotOpenFailsWithAKotlinCure() {
    assertThat(refusal(app().withBean(Closed::class.java))).contains("Closed", "kotlin-spring")
  }

  @Test
  fun aFunctionThatIsNotOpenFailsWithAKotlinCure() {
    assertThat(refusal(app().withBean(HalfOpen::class.java)))
      .contains("HalfOpen.load", "it is not open", "kotlin-spring")
  }

  @Test
  fun untilNeedsASingleResult() {
    assertThat(refusal(app().withBean(NoSingleResult::class.java)))
      .contains("NoSingleResult.all", "NoSingleResult.later", "NoSingleResult.unit")
  }

  @Test
  fun aSuspendingFunctionNeedsASuspendingFallbackOfItsType() {
    assertThat(refusal(app().withBean(BlockingFallback::class.java)))
      .contains("Declare suspend fun spare(String)")
    assertThat(refusal(app().withBean(WrongFallback::class.java)))
      .contains("Make it return java.lang.String")
  }

  @Test
  fun coroutinesWithoutTheReactorBridgeNameTheMissingDependency() {
    val without = FilteredClassLoader("kotlinx.coroutines.reactor")

    assertThat(refusal(app().withBean(Defaults::class.java).withClassLoader(without)))
      .contains("Defaults.fetch", "kotlinx-coroutines-reactor")
  }

  @Test
  fun selfCallsGetAWarning() {
    app().withBean(SelfCalling::class.java).run {
      assertThat(log.warnings().single())
        .contains("direct calls load", "inLambda calls load", "afterDelay calls fetch")
    }
  }

  @Test
  fun defaultArgumentsPassTheProxyAndGetNoWarning() =
    withBean<Defaults> { bean, _ ->
      assertThat(bean.load(Flaky(2)) + bean.fetch(Flaky(2))).isEqualTo("ok!ok!")
      assertThat(log.warnings()).isEmpty()
    }

  @Test
  fun aFallbackIsFoundByItsKotlinNameDespiteAValueClass() =
    withBean<ValueClasses> { bean, _ ->
      assertThat(bean.load(Flaky.down(), Duration.ZERO)).isEqualTo("spare")
    }
}
