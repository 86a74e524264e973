package dev.retry.spring.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Holds the README and the manual to code that runs. */
class SnippetsTest {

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
        Manual.files(
            "(retry-[^/]*/src/test|retry-sample-app/src/main|\\.ci/consumers)/.*\\.(java|kt)")) {
      sources.add(essentials(Files.readString(source)));
    }
    List<Manual.Block> blocks = Manual.blocks("java|kotlin");
    assertThat(blocks).isNotEmpty();
    assertThat(
            blocks.stream()
                .filter(
                    block ->
                        sources.stream()
                            .noneMatch(source -> source.contains(essentials(block.text())))))
        .isEmpty();
  }

  @Test
  void eachGuidePageOpensWithAWholeFileAndEveryImportInTheGuideIsReal() throws IOException {
    List<String> files = new ArrayList<>();
    for (Path source : Manual.files("retry-[^/]*/src/test/.*/guide/.*\\.java")) {
      files.add(Files.readString(source).replaceFirst("package .*", "").strip());
    }
    Set<Path> opened = new HashSet<>();
    for (Manual.Block block : Manual.blocks("java")) {
      if (block.page().startsWith("docs/guide")
          && (opened.add(block.page()) || block.text().startsWith("import "))) {
        assertThat(files.contains(block.text().strip())).as("a whole file: %s", block).isTrue();
      }
    }
    assertThat(opened).isNotEmpty();
  }

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws IOException {
    for (Path page : Manual.pages()) {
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
