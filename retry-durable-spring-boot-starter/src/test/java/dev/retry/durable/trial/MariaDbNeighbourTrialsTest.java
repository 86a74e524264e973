package dev.retry.durable.trial;

import dev.retry.durable.fixture.Db;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(named = "RETRY_TEST_MARIADB_URL", matches = ".+")
class MariaDbNeighbourTrialsTest extends NeighbourTrials {
  @Override
  Db database() {
    return Db.mariaDb();
  }
}
