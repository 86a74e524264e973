package dev.retry.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.util.MimeType;

/** Reads the page and its scripts, style and icon from the jar. */
final class ConsoleFiles {

  private static final String FOLDER = "dev/retry/console/page/";
  private static final Pattern FILE_NAME = Pattern.compile("[a-z-]+\\.(js|css|svg)");
  private static final Map<String, String> TYPES =
      Map.of("js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  private ConsoleFiles() {}

  /** Returns the page, which looks for its files in {@code folder}, a URL-encoded segment. */
  static WebEndpointResponse<Object> page(String folder) {
    return answer(read(resource("index.html")).replace("{folder}", folder), "text/html");
  }

  static WebEndpointResponse<Object> file(String name) {
    Matcher match = FILE_NAME.matcher(name);
    String type = match.matches() ? TYPES.get(match.group(1)) : null;
    return type != null && resource(name).exists()
        ? answer(read(resource(name)), type)
        : new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND);
  }

  private static WebEndpointResponse<Object> answer(String text, String type) {
    return new WebEndpointResponse<>(
        text.getBytes(UTF_8), new MimeType(MimeType.valueOf(type), UTF_8));
  }

  private static Resource resource(String name) {
    return new ClassPathResource(FOLDER + name, ConsoleFiles.class.getClassLoader());
  }

  private static String read(Resource file) {
    try {
      return file.getContentAsString(UTF_8);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  /** Keeps the files in a native image. */
  static final class Hints implements RuntimeHintsRegistrar {
    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
      hints.resources().registerPattern(FOLDER + "*");
    }
  }
}
