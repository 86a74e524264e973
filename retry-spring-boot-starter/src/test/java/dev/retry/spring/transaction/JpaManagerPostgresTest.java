package dev.retry.spring.transaction;

import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;

@EnabledIfEnvironmentVariable(named = Database.POSTGRES_URL, matches = ".+")
class JpaManagerPostgresTest
    implements OwnTransactionCases,
        CallersTransactionCases,
        FutureCases,
        JpaCases,
        JpaServerCases,
        PostgresCases,
        ServerCases {

  @RegisterExtension
  static final Shops SHOPS = new Shops(() -> Database.postgres(true), Manager.JPA);
}
