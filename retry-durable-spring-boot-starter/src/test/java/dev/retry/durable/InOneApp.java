package dev.retry.durable;

import static dev.retry.durable.fixture.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.retry.durable.fixture.Apps;
import dev.retry.durable.fixture.Db;
import dev.retry.durable.fixture.Script;
import dev.retry.durable.fixture.Warnings;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.ConfigurableApplicationContext;

/** For tests that each start an application of their own, on H2. */
public abstract class InOneApp {

  @RegisterExtension protected final Warnings warnings = new Warnings();

  protected final Db db = Db.h2();
  protected final HikariDataSource pool = db.pool();
  protected final Script script = new Script();
  protected ConfigurableApplicationContext app;

  /** It replaces the one before, on the same database. */
  protected ConfigurableApplicationContext start(Object... parts) {
    stop();
    app = Apps.start(pool, Stream.concat(Stream.of(script), Stream.of(parts)).toArray());
    return app;
  }

  protected void stop() {
    if (app != null) {
      app.close();
    }
  }

  @AfterEach
  void closeAll() {
    stop();
    pool.close();
    db.close();
  }

  protected DeadLetters letters() {
    return app.getBean(DeadLetters.class);
  }

  protected DeadLetter awaitLetter() {
    eventually(() -> assertThat(letters().list(2)).hasSize(1));
    return letters().list(1).get(0);
  }

  protected void awaitNoRows() {
    eventually(() -> assertThat(db.rows()).isZero());
  }

  /** Listeners hear of a call's end a moment after its row has gone. */
  protected void awaitFinished(int calls) {
    awaitNoRows();
    eventually(() -> assertThat(script.finished).hasSize(calls));
  }
}
