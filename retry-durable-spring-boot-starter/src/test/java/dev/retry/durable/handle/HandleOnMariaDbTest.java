package dev.retry.durable.handle;

import dev.retry.durable.fixture.Db;
import java.lang.module.ModuleDescriptor.Version;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIf;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.mariadb.jdbc.util.VersionFactory;

@EnabledIfEnvironmentVariable(named = "RETRY_TEST_MARIADB_URL", matches = ".+")
class HandleOnMariaDbTest extends HandleOnAnyDatabase {
  @Override
  Db database() {
    return Db.mariaDb();
  }

  @Test
  @Override
  @DisabledIf(
      value = "driverIsOld",
      disabledReason = "Before 3.5.9, the driver garbles timestamps in such a locale.")
  void callsAreStoredRunAndListedInALocaleWithOtherDigits() {
    super.callsAreStoredRunAndListedInALocaleWithOtherDigits();
  }

  static boolean driverIsOld() {
    Version driver = Version.parse(VersionFactory.getInstance().getVersion());
    return driver.compareTo(Version.parse("3.5.9")) < 0;
  }
}
