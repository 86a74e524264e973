package dev.retry.spring.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The pages of the README and the manual, and the blocks of code on them. */
final class Manual {

  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  /** One fenced block, with the path of its page from the repository's root. */
  record Block(Path page, String text) {
    @Override
    public String toString() {
      return page + ":\n" + text;
    }
  }

  private Manual() {}

  /** Returns the repository's files whose paths match, apart from what a build has made. */
  static List<Path> files(String pattern) throws IOException {
    Pattern wanted = Pattern.compile("(?!.*target/)" + pattern);
    try (Stream<Path> all = Files.walk(ROOT)) {
      return all.filter(
              file -> wanted.matcher(ROOT.relativize(file).toString().replace('\\', '/')).matches())
          .sorted()
          .toList();
    }
  }

  static List<Path> pages() throws IOException {
    return files("(README|docs/.*|retry-[^/]*/README)\\.md");
  }

  static List<Block> blocks(String languages) throws IOException {
    List<Block> blocks = new ArrayList<>();
    for (Path page : pages()) {
      Pattern.compile("(?ms)^ *```(?:" + languages + ")\\R(.*?)^ *```")
          .matcher(Files.readString(page))
          .results()
          .forEach(block -> blocks.add(new Block(ROOT.relativize(page), block.group(1))));
    }
    return blocks;
  }
}
