package dev.retry.spring.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.Outcome;
import dev.retry.spring.fixture.Apps;
import dev.retry.spring.fixture.Events;
import dev.retry.spring.fixture.RetryLog;
import io.r2dbc.spi.ConnectionFactory;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import reactor.core.publisher.Mono;

/** R2DBC on a real server, whose driver ends every step on a thread of its own. */
abstract class R2dbcServerCases {

  @RegisterExtension final RetryLog log = new RetryLog();
  @AutoClose final Database database;
  final DatabaseClient client;
  final AtomicInteger attempts = new AtomicInteger();
  private final ConnectionFactory connections;

  R2dbcServerCases(Database database) {
    this.database = database;
    database.reset();
    connections = database.connections();
    client = DatabaseClient.create(connections);
  }

  /** Writes a row with the attempt's number. Only the first attempt then takes this step. */
  Mono<String> bookThen(Mono<?> step) {
    return Mono.fromSupplier(attempts::incrementAndGet)
        .delayUntil(attempt -> client.sql("insert into booking values (" + attempt + ")").then())
        .delayUntil(attempt -> attempt == 1 ? step : Mono.empty())
        .thenReturn("ok");
  }

  /** The outcomes of the retried calls that this makes. */
  List<Outcome> outcomes(Function<ReactiveOrders, Mono<String>> call) {
    List<Outcome> outcomes = new ArrayList<>();
    Apps.app()
        .withUserConfiguration(Shops.Transactions.class)
        .withBean(R2dbcTransactionManager.class, () -> new R2dbcTransactionManager(connections))
        .withBean(ReactiveOrders.class)
        .run(
            context -> {
              call.apply(context.getBean(ReactiveOrders.class))
                  .onErrorComplete()
                  .block(Duration.ofMinutes(1));
              outcomes.addAll(context.getBean(Events.class).outcomes());
            });
    return outcomes;
  }

  List<Integer> bookings() {
    return database.jdbc().queryForList("select id from booking order by id", Integer.class);
  }

  @Test
  void aRollbackIsRetried() {
    Mono<String> work = bookThen(Mono.error(new IllegalStateException()));

    assertThat(outcomes(orders -> orders.place(work))).containsExactly(Outcome.SUCCESS);
    assertThat(bookings()).containsExactly(2);
    assertThat(log.warnings()).isEmpty();
  }

  @Test
  void aCommitStopsTheRetryAndTheOneAroundIt() {
    Mono<String> work = bookThen(Mono.error(new IOException()));

    // The delay keeps the outer retry from seeing the transaction for itself.
    assertThat(outcomes(orders -> orders.plain(Mono.delay(Duration.ZERO).then(orders.place(work)))))
        .containsExactly(Outcome.HARD_STOP, Outcome.HARD_STOP);
    assertThat(bookings()).containsExactly(1);
    assertThat(log.warnings()).singleElement().asString().contains("its transaction committed");
  }

  @Test
  void aCalleesCommitIsRepeatedWithAWarning() {
    Mono<String> work = bookThen(Mono.empty());
    Mono<String> laterStep =
        Mono.defer(() -> attempts.get() == 1 ? Mono.error(new IOException()) : Mono.empty());

    assertThat(outcomes(orders -> orders.plain(orders.place(work).then(laterStep))))
        .containsOnly(Outcome.SUCCESS);
    assertThat(bookings()).containsExactly(1, 2);
    assertThat(log.warnings())
        .singleElement()
        .asString()
        .contains("ReactiveOrders.place committed");
  }

  @Test
  void aCommitThatWasAppliedButNotAnsweredIsAHardStop() {
    Mono<String> work = bookThen(Mono.fromRunnable(database.relay::loseNextAnswer));

    assertThat(outcomes(orders -> orders.place(work))).containsExactly(Outcome.HARD_STOP);
    assertThat(bookings()).containsExactly(1);
    assertThat(log.warnings()).singleElement().asString().contains("may have been applied");
  }
}
