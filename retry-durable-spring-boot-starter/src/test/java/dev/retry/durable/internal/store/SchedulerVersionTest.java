package dev.retry.durable.internal.store;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulerVersionTest {

  @TempDir Path jar;

  private void requireWith(String version) throws IOException {
    Path folder =
        Files.createDirectories(jar.resolve("META-INF/maven/com.github.kagkarlsson/db-scheduler"));
    Files.writeString(folder.resolve("pom.properties"), "version=" + version);
    try (var loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
      SchedulerVersion.require(loader);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"16.7.0", "15.6.0"})
  void startUpNamesTheVersionThatIsNeeded(String version) {
    assertThatThrownBy(() -> requireWith(version))
        .hasMessageContainingAll(
            "db-scheduler 16.", "has " + version, "com.github.kagkarlsson:db-scheduler");
  }

  @ParameterizedTest
  @ValueSource(strings = {"16.12.0", "16.100.1", "17.0.0", "master-SNAPSHOT"})
  void aLaterVersionPasses(String version) {
    assertThatCode(() -> requireWith(version)).doesNotThrowAnyException();
  }
}
