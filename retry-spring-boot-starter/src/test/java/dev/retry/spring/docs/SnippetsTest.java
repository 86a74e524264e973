package dev.retry.spring.docs;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.spring.fixture.RetryLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the README and the manual to code that runs. */
class SnippetsTest {

  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  @RegisterExtension final RetryLog log = new RetryLog();

  private static List<Path> files(String pattern) throws IOException {
    try (Stream<Path> all = Files.walk(ROOT)) {
      return all.filter(
              file ->
                  ROOT.relativize(file)
                      .toString()
                      .replace('\\', '/')
                      .matches("(?!.*target/)" + pattern))
          .sorted()
          .toList();
    }
  }

  private static List<Path> pages() throws IOException {
    return files("(README|docs/.*|retry-[^/]*/README)\\.md");
  }

  private static Stream<Arguments> blocks(String languages) throws IOException {
    List<Arguments> blocks = new ArrayList<>();
    for (Path page : pages()) {
      Pattern.compile("(?ms)^ *```(?:" + languages + ")\\R(.*?)^ *```")
          .matcher(Files.readString(page))
          .results()
          .forEach(block -> blocks.add(Arguments.of(ROOT.relativize(page), block.group(1))));
    }
    return blocks.stream();
  }

  static Stream<Arguments> yaml() throws IOException {
    return blocks("ya?ml");
  }

  private static String essentials(String code) {
    return code.lines()
        .map(String::strip)
        .filter(line -> !line.isEmpty() && !line.startsWith("import "))
        .collect(Collectors.joining("\n", "\n", "\n"));
  }

  @Test
  void everyPieceOfCodeStandsInASourceThatTheTestsRun() throws IOException {
    List<String> sources = new ArrayList<>();
    for (Path source :
        files("(retry-[^/]*/src/test|retry-sample-app/src/main|\\.ci/consumers)/.*\\.(java|kt)")) {
      sources.add(essentials(Files.readString(source)));
    }
    List<Object[]> blocks = blocks("java|kotlin").map(Arguments::get).toList();
    assertThat(blocks).isNotEmpty();
    assertThat(
            blocks.stream()
                .filter(
                    block ->
                        sources.stream()
                            .noneMatch(source -> source.contains(essentials((String) block[1]))))
                .map(Arrays::toString))
        .isEmpty();
  }

  @ParameterizedTest(name = "[{index}] {0}")
  @MethodSource("yaml")
  void everyPieceOfYamlIsBoundWithoutComplaint(Path page, String yaml) {
    app(yaml).run(context -> assertThat(context).as("%s", page).hasNotFailed());
    assertThat(log.warnings()).noneMatch(warning -> warning.contains("Did you mean"));
  }

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws IOException {
    for (Path page : pages()) {
      Matcher link =
          Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)")
              .matcher(Files.readString(page));
      while (link.find()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        assertThat(target).as("a link in %s", page).exists();
        if (link.group(2) != null) {
          assertThat(
                  Files.readAllLines(target).stream()
                      .filter(line -> line.startsWith("#"))
                      .map(SnippetsTest::anchor))
              .as("a link in %s to %s", page, target)
              .contains(link.group(2));
        }
      }
    }
  }

  private static String anchor(String heading) {
    return heading.replaceAll("[^\\w -]", "").strip().replace(' ', '-').toLowerCase(Locale.ROOT);
  }
}
