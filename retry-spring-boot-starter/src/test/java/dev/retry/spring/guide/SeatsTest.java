package dev.retry.spring.guide;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.spring.fixture.Apps;
import dev.retry.spring.fixture.RetryLog;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.support.TransactionTemplate;

/** Checks what the page "Retry a transaction" says, with real conflicts on H2. */
class SeatsTest {

  @EnableTransactionManagement
  static class WithTransactions {}

  /** Lets another customer book a seat between the first attempt's read and its write. */
  static class ContestedJdbc extends JdbcTemplate {
    private final JdbcTemplate rival;
    int writes;

    ContestedJdbc(DataSource source) {
      super(source);
      rival = new JdbcTemplate(source);
    }

    @Override
    public int update(String sql, Object... values) {
      if (++writes == 1) {
        CompletableFuture.runAsync(() -> rival.update("update flight set free = free - 1")).join();
      }
      return super.update(sql, values);
    }
  }

  @RegisterExtension final RetryLog log = new RetryLog();

  private final EmbeddedDatabase database =
      new EmbeddedDatabaseBuilder()
          .setType(EmbeddedDatabaseType.H2)
          .generateUniqueName(true)
          .build();
  private final ContestedJdbc jdbc = new ContestedJdbc(database);
  private final JdbcTransactionManager manager = new JdbcTransactionManager(database);
  private final ApplicationContextRunner app =
      Apps.app(new GuidePage("retry-a-transaction").yaml())
          .withUserConfiguration(WithTransactions.class)
          .withBean(JdbcTransactionManager.class, () -> manager)
          .withBean(Seats.class, jdbc);

  @BeforeEach
  void createFlight() {
    jdbc.execute("create table flight (id int primary key, free int)");
    jdbc.execute("insert into flight values (1, 2)");
  }

  @AfterEach
  void dropDatabase() {
    database.shutdown();
  }

  @Test
  void theLoserOfAConflictReadsAgainAndAFullFlightIsNotRetried() {
    app.run(
        context -> {
          Seats seats = context.getBean(Seats.class);
          seats.book(1);

          assertThat(jdbc.writes).isEqualTo(2);
          assertThat(jdbc.queryForObject("select free from flight", int.class)).isZero();
          assertThatThrownBy(() -> seats.book(1))
              .isExactlyInstanceOf(IllegalStateException.class)
              .hasMessage("The flight is full.");
        });
  }

  @Test
  void aConflictInsideTheCallersTransactionReachesTheCallerWithAWarning() {
    var caller = new TransactionTemplate(manager);
    caller.setIsolationLevel(TransactionTemplate.ISOLATION_SERIALIZABLE);
    app.run(
        context -> {
          Seats seats = context.getBean(Seats.class);

          assertThatThrownBy(() -> caller.executeWithoutResult(status -> seats.book(1)))
              .isInstanceOf(ConcurrencyFailureException.class);
          assertThat(jdbc.writes).isOne();
          assertThat(log.warnings()).singleElement().asString().contains("caller's transaction");
        });
  }
}
