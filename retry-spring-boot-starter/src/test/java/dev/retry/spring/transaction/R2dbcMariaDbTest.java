package dev.retry.spring.transaction;

import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

@EnabledIfEnvironmentVariable(named = Database.MARIADB_URL, matches = ".+")
class R2dbcMariaDbTest extends R2dbcServerCases {

  R2dbcMariaDbTest() {
    super(Database.mariaDb());
  }
}
