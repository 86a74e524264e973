package dev.retry.spring.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MetadataTest {

  @Test
  void theMetadataDescribesExactlyTheKeysThatAreRead() throws IOException {
    DocumentContext metadata =
        JsonPath.parse(new File("target/classes/META-INF/spring-configuration-metadata.json"));
    List<String> keys = new ArrayList<>(List.of("retry.strategies"));
    SettingKey.names(SettingKey.OF_ROOT).forEach(key -> keys.add("retry." + key));
    SettingKey.names(SettingKey.OF_ENTRY)
        .forEach(key -> keys.addAll(List.of("retry.defaults." + key, "retry.strategies.*." + key)));
    keys.remove("retry.defaults.pointcut");
    assertThat(metadata.<List<String>>read("$.properties[?(@.description && @.type)].name"))
        .filteredOn(name -> name.startsWith("retry."))
        .containsExactlyInAnyOrderElementsOf(keys);
  }

  @Test
  void theManualHasARowForEveryKey() throws IOException {
    String page = Files.readString(Path.of("../docs/reference/configuration.md"));
    Stream<String> rootKeys = SettingKey.names(SettingKey.OF_ROOT).stream().map("retry."::concat);
    assertThat(Stream.concat(rootKeys, SettingKey.names(SettingKey.OF_ENTRY).stream()))
        .allSatisfy(key -> assertThat(page).contains("| `" + key + "` |"));
  }
}
