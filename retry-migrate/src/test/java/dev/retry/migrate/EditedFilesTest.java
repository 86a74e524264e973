package dev.retry.migrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.retry.migrate.source.PomFile;
import dev.retry.migrate.source.SettingsFile;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** How settings files and POMs are edited, in the forms in which people write them. */
class EditedFilesTest {

  private static final String BLOCK = "retry:\n  strategies:\n    a:\n      delay: 1s\n";
  private static final String LINE = "retry.strategies.a.delay=1s\n";
  private static final String PROFILE = "spring.config.activate.on-profile: dev\n";

  static Stream<Arguments> settings() {
    return Stream.of(
        arguments("yml", "", BLOCK),
        arguments("yml", "# nothing yet", "# nothing yet\n" + BLOCK),
        arguments("yml", "a: 😀", "a: 😀\n\n" + BLOCK),
        arguments("yml", "\uFEFFa: 1\n---\nb: 2\n", "\uFEFFa: 1\n\n" + BLOCK + "---\nb: 2\n"),
        arguments("yml", "a: @version@\r\n", ("a: @version@\n\n" + BLOCK).replace("\n", "\r\n")),
        arguments(
            "yaml",
            "---\na: 1\n# Development\n---\n" + PROFILE,
            "---\na: 1\n\n" + BLOCK + "# Development\n---\n" + PROFILE),
        arguments("yml", PROFILE + "retry:\n  b: 1\n", PROFILE + "retry:\n  b: 1\n---\n" + BLOCK),
        arguments(
            "yml",
            "retry:\n    own: |\n        text\n        # more\n\n# Logs\nlogging: x\n",
            "retry:\n    own: |\n        text\n        # more\n    strategies:\n        a:\n            delay: 1s\n\n# Logs\nlogging: x\n"),
        arguments(
            "yml",
            "retry:\n  strategies:\n    b:\n      delay: 2s\n  own: 1",
            "retry:\n  strategies:\n    b:\n      delay: 2s\n    a:\n      delay: 1s\n  own: 1"),
        arguments("yml", "retry: {own: 1}\n", "retry: {own: 1}\n\nretry.strategies.a.delay: 1s\n"),
        arguments(
            "yml",
            "retry: &shared\n  own: 1\nb: *shared\n",
            "retry: &shared\n  own: 1\nb: *shared\n\nretry.strategies.a.delay: 1s\n"),
        arguments("properties", "a=1", "a=1\n\n" + LINE),
        arguments(
            "properties",
            "a=1\r\n#---\r\nb=2\r\n",
            ("a=1\n\n" + LINE + "#---\nb=2\n").replace("\n", "\r\n")),
        arguments("properties", PROFILE, LINE + "#---\n" + PROFILE));
  }

  @ParameterizedTest(name = "[{index}] {0}")
  @MethodSource("settings")
  void newSettingsApplyInEveryProfileAndRepeatNoKey(String extension, String before, String after) {
    SettingsFile file = SettingsFile.of("application." + extension, before);
    file.add(Map.of("retry.strategies.a.delay", "1s"));
    assertThat(file.editedText()).isEqualTo(after);
  }

  @Test
  void yamlThatCannotBeReadIsNotExtended() {
    assertThat(SettingsFile.of("application.yml", "a: [").canBeExtended()).isFalse();
  }

  @Test
  void onlyTheProjectsOwnDependencyAndItsPropertyAreReplaced() {
    String others =
        """
        \t<dependencyManagement><dependencies>
        \t\t<dependency><artifactId>old</artifactId></dependency>
        \t</dependencies></dependencyManagement>
        \t<dependencies>
        \t\t<!-- <dependency><artifactId>old</artifactId></dependency> -->
        \t\t<dependency><exclusions><exclusion><artifactId>old</artifactId></exclusion></exclusions></dependency>
        """;
    var pom =
        new PomFile(
            "pom.xml",
            "<project>\n\t<properties>\n\t\t<v>1</v>\n\t</properties>\n"
                + others
                + "\t\t<dependency><artifactId>old</artifactId><version>${v}</version></dependency>\n\t</dependencies>\n</project>");
    pom.addDependency(List.of("<artifactId>new</artifactId>"), "old");
    pom.removeDependency("old", List.of(pom));
    assertThat(pom.editedText())
        .isEqualTo(
            "<project>\n\t<properties>\n\t</properties>\n"
                + others
                + "\t\t<dependency>\n\t\t\t<artifactId>new</artifactId>\n\t\t</dependency>\n\t</dependencies>\n</project>");
  }
}
