package dev.retry.spring.transaction;

import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;

@EnabledIfEnvironmentVariable(named = Database.MARIADB_URL, matches = ".+")
class JpaManagerMariaDbTest
    implements OwnTransactionCases,
        CallersTransactionCases,
        JpaCases,
        JpaServerCases,
        MariaDbCases,
        ServerCases {

  @RegisterExtension static final Shops SHOPS = new Shops(Database::mariaDb, Manager.JPA);
}
