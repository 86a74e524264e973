package dev.retry.spring.transaction;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retry.Outcome;
import java.sql.Connection;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.postgresql.PGConnection;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

@EnabledIfEnvironmentVariable(named = Database.POSTGRES_URL, matches = ".+")
class R2dbcPostgresTest extends R2dbcServerCases {

  private static final String DEPOSIT = "update account set balance = balance + 1 where id = ";

  R2dbcPostgresTest() {
    super(Database.postgres(true));
  }

  @Test
  void aDeadlockInTheCommitIsRetriedWithoutAWarning() throws Exception {
    database
        .jdbc()
        .execute(
            """
        create table trap (id int);
        create function spring() returns trigger language plpgsql
          as $$ begin %s 2; return null; end $$;
        create constraint trigger trap after insert on trap
          initially deferred for each row execute function spring()
        """
                .formatted(DEPOSIT));
    try (Connection rival = database.dataSource().getConnection()) {
      rival.setAutoCommit(false);
      int rivalId = rival.unwrap(PGConnection.class).getBackendPID();
      // The first to look for the deadlock is its victim.
      Shop.execute(rival, "set local deadlock_timeout = '10min'; " + DEPOSIT + 2);
      var rest =
          new FutureTask<Void>(
              () -> {
                Shop.execute(rival, DEPOSIT + 1);
                rival.commit();
                return null;
              });
      Runnable rivalWaits =
          () -> {
            new Thread(rest).start();
            String blocked = "select cardinality(pg_blocking_pids(?)) > 0";
            await()
                .atMost(1, MINUTES)
                .until(() -> database.jdbc().queryForObject(blocked, boolean.class, rivalId));
          };
      Mono<String> work =
          bookThen(
              client
                  .sql(
                      "set local deadlock_timeout = 5; insert into trap values (1); " + DEPOSIT + 1)
                  .then()
                  .then(Mono.fromRunnable(rivalWaits).subscribeOn(Schedulers.boundedElastic())));

      assertThat(outcomes(orders -> orders.place(work))).containsExactly(Outcome.SUCCESS);
      rest.get(1, MINUTES);
    }
    assertThat(bookings()).containsExactly(2);
    assertThat(log.warnings()).isEmpty();
  }
}
