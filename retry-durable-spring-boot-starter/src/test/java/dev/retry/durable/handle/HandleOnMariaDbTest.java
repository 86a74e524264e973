package dev.retry.durable.handle;

import dev.retry.durable.fixture.Db;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(named = "RETRY_TEST_MARIADB_URL", matches = ".+")
class HandleOnMariaDbTest extends HandleOnAnyDatabase {
  @Override
  Db database() {
    return Db.mariaDb();
  }
}
