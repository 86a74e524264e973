package dev.retry.durable;

import dev.retry.durable.fixture.Db;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(named = "RETRY_TEST_MARIADB_URL", matches = ".+")
class MariaDbTest extends OnAnyDatabase {
  @Override
  Db database() {
    return Db.mariaDb();
  }
}
