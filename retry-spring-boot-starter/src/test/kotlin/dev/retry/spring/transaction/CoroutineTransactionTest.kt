package dev.retry.spring.transaction

import dev.retry.spring.Retryable
import dev.retry.spring.fixture.Apps
import dev.retry.spring.fixture.RetryLog
import io.r2dbc.spi.ConnectionFactories
import java.io.IOException
import java.util.function.Supplier
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.collect
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.reactor.awaitSingle
import kotlinx.coroutines.runBlocking
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.extension.RegisterExtension
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.CsvSource
import org.junit.jupiter.params.provider.ValueSource
import org.springframework.r2dbc.connection.R2dbcTransactionManager
import org.springframework.r2dbc.core.DatabaseClient
import org.springframework.r2dbc.core.await
import org.springframework.transaction.annotation.EnableTransactionManagement
import org.springframework.transaction.annotation.Transactional
import org.springframework.transaction.reactive.TransactionSynchronization
import org.springframework.transaction.reactive.TransactionSynchronizationManager.forCurrentTransaction
import org.springframework.transaction.reactive.TransactionalOperator
import org.springframework.transaction.reactive.executeAndAwait
import reactor.core.publisher.Mono

class CoroutineTransactionTest {

  @EnableTransactionManagement class Transactions

  open class Orders {
    @Retryable
    @Transactional
    open suspend fun place(work: suspend () -> Int): Int {
      return work()
    }

    @Retryable
    @Transactional
    open fun stream(work: suspend () -> Int): Flow<Int> = flow { emit(work()) }

    /** Emits nothing, since a stream that has emitted is never retried. */
    @Retryable @Transactional open fun silent(work: suspend () -> Int): Flow<Int> = flow { work() }

    @Retryable
    open suspend fun plain(work: suspend () -> Int): Int {
      return work()
    }

    @Retryable open fun plainStream(work: suspend () -> Int): Flow<Int> = flow { emit(work()) }
  }

  @JvmField @RegisterExtension val log = RetryLog()

  private val h2 = ConnectionFactories.get("r2dbc:h2:mem:///coroutines?DB_CLOSE_DELAY=-1")
  private val database = DatabaseClient.create(h2)
  private val manager = R2dbcTransactionManager(h2)

  @ParameterizedTest(name = "flow: {0}")
  @ValueSource(booleans = [false, true])
  fun eachAttemptHasANewTransaction(flow: Boolean) {
    assertThat(bookingsAfterFailingTwice(flow, IllegalStateException())).containsExactly(3)
  }

  @ParameterizedTest(name = "flow: {0}")
  @ValueSource(booleans = [false, true])
  fun aCheckedExceptionThatCommitsIsAHardStop(flow: Boolean) {
    assertThat(bookingsAfterFailingTwice(flow, IOException())).containsExactly(1)
  }

  @ParameterizedTest(name = "flow: {0}, after-commit: {1}")
  @CsvSource("false, warn, 1, 1", "true, warn, 1, 1", "false, retry, 3, 0", "true, retry, 3, 0")
  fun aFailureAfterTheMethodsOwnCommitIsSeen(flow: Boolean, mode: String, rows: Int, warned: Int) {
    val callback =
      object : TransactionSynchronization {
        override fun afterCommit(): Mono<Void> = Mono.error(IllegalStateException())
      }
    val work = suspend {
      database.sql("insert into booking values 1").await()
      forCurrentTransaction().awaitSingle().registerSynchronization(callback)
      1
    }

    val bookings = bookings(mode) { if (flow) it.silent(work).collect() else it.place(work) }

    assertThat(bookings).hasSize(rows)
    assertThat(log.warnings().filter { "its transaction committed" in it }).hasSize(warned)
  }

  @ParameterizedTest(name = "flow: {0}, after-commit: {1}")
  @CsvSource("false, warn, 3, 1", "true, warn, 3, 1", "false, stop, 1, 0", "true, stop, 1, 0")
  fun aCommitInTheBodyIsSeen(flow: Boolean, mode: String, rows: Int, warned: Int) {
    val work: suspend () -> Int = {
      TransactionalOperator.create(manager).executeAndAwait {
        database.sql("insert into booking values 1").await()
      }
      error("a later step")
    }

    val bookings = bookings(mode) { if (flow) it.plainStream(work).collect() else it.plain(work) }

    assertThat(bookings).hasSize(rows)
    assertThat(log.warnings().filter { "is retried although" in it }).hasSize(warned)
  }

  /** Each attempt writes a row that holds its number. */
  private fun bookingsAfterFailingTwice(flow: Boolean, failure: Exception): List<Int> {
    var attempts = 0
    val work = suspend {
      database.sql("insert into booking values ${++attempts}").await()
      if (attempts < 3) throw failure else attempts
    }
    var thrown: Throwable? = null
    val bookings =
      bookings("warn") {
        thrown =
          runCatching { if (flow) it.stream(work).collect() else it.place(work) }.exceptionOrNull()
      }
    thrown?.let { assertThat(it).hasSameClassAs(failure) }
    return bookings
  }

  private fun bookings(afterCommit: String, call: suspend (Orders) -> Unit): List<Int> {
    runBlocking {
      database.sql("drop table if exists booking").await()
      database.sql("create table booking (id int)").await()
    }
    Apps.app()
      .withPropertyValues("retry.defaults.after-commit=$afterCommit")
      .withUserConfiguration(Transactions::class.java)
      .withBean(R2dbcTransactionManager::class.java, Supplier { manager })
      .withBean(Orders::class.java)
      .run { context ->
        val orders = context.getBean(Orders::class.java)
        runCatching { runBlocking { call(orders) } }
      }
    val rows = database.sql("select id from booking").mapValue(Int::class.javaObjectType).all()
    return runBlocking { rows.collectList().awaitSingle() }
  }
}
