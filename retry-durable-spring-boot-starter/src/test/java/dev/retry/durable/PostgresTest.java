package dev.retry.durable;

import dev.retry.durable.fixture.Db;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(named = "RETRY_TEST_POSTGRES_URL", matches = ".+")
class PostgresTest extends OnAnyDatabase {
  @Override
  Db database() {
    return Db.postgres();
  }
}
