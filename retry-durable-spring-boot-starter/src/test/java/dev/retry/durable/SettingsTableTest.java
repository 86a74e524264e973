package dev.retry.durable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.durable.internal.DurableProperties;
import dev.retry.spring.config.SettingKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SettingsTableTest {

  @Test
  void theManualsTableOfAllSettingsHasARowForEveryDurableKey() throws IOException {
    String page = Files.readString(Path.of("../docs/reference/configuration.md"));

    assertThat(SettingKey.names(SettingKey.of(DurableProperties.class)))
        .isNotEmpty()
        .allSatisfy(key -> assertThat(page).contains("| `retry.durable." + key + "` |"));
  }
}
