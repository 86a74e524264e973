package dev.retry.durable.running;

import dev.retry.durable.fixture.Db;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@Tag("slow")
@EnabledIfEnvironmentVariable(named = "RETRY_TEST_POSTGRES_URL", matches = ".+")
class RunningOnPostgresTest extends RunningOnAnyDatabase {
  @Override
  Db database() {
    return Db.postgres();
  }

  @Override
  String vendor() {
    return "postgresql";
  }
}
