package dev.retry.durable.running;

import dev.retry.durable.fixture.Db;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@Tag("slow")
@EnabledIfEnvironmentVariable(named = "RETRY_TEST_MARIADB_URL", matches = ".+")
class RunningOnMariaDbTest extends RunningOnAnyDatabase {
  @Override
  Db database() {
    return Db.mariaDb();
  }

  @Override
  String vendor() {
    return "mysql";
  }
}
