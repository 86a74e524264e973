package dev.retry.spring.guide;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A page of the guide. Its tests take their settings from the page itself. */
public record GuidePage(String name) {

  /** Returns the page's first block of YAML. */
  public String yaml() {
    try {
      return Files.readString(Path.of("../docs/guide", name + ".md"))
          .split("```yaml", -1)[1]
          .split("```", -1)[0];
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
