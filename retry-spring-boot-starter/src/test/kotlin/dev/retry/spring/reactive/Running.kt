package dev.retry.spring.reactive

import dev.retry.spring.fixture.Apps
import dev.retry.spring.fixture.Events
import dev.retry.spring.runners.Patience
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withTimeout
import org.springframework.boot.test.context.runner.ApplicationContextRunner

/** Runs a coroutine against one bean of an application. */
inline fun <reified B : Any> withBean(
  app: ApplicationContextRunner = Apps.app().withBean(B::class.java),
  noinline check: suspend CoroutineScope.(B, Events) -> Unit,
) {
  app.run { context ->
    runBlocking {
      withTimeout(Patience.LIMIT.toMillis()) {
        check(context.getBean(B::class.java), context.getBean(Events::class.java))
      }
    }
  }
}
