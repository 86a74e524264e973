package dev.retry.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.web.ExposableWebEndpoint;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.util.MimeTypeUtils;
import org.springframework.util.StringUtils;
import org.springframework.web.util.UriUtils;

/**
 * Answers the console's requests in the same way on servlets and on WebFlux. Every address that it
 * hands out is relative to the page, so that a context path or a proxy's prefix does not matter.
 */
final class Console {

  static final String ID = "retryconsole";

  /** The headers of every answer. */
  static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
              + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
              + " require-trusted-types-for 'script'",
          "X-Content-Type-Options",
          "nosniff",
          "Referrer-Policy",
          "same-origin",
          "Cache-Control",
          "no-store");

  private static final List<String> SETUP = List.of("setup");

  /** The endpoints cannot be asked for earlier, because they include the console's own. */
  private final ObjectProvider<PathMappedEndpoints> endpoints;

  Console(ObjectProvider<PathMappedEndpoints> endpoints) {
    this.endpoints = endpoints;
  }

  /** Only this request needs the CSRF token. Reading the token may start a session. */
  static boolean asksForSetup(List<String> path) {
    return path.equals(SETUP);
  }

  /** Answers with the page for an empty path, and otherwise with one of its files. */
  WebEndpointResponse<Object> file(List<String> path) {
    List<String> ownPath = ownPath();
    String folder = ownPath.get(ownPath.size() - 1);
    if (path.isEmpty()) {
      return ConsoleFiles.page(UriUtils.encode(folder, UTF_8));
    }
    // A page that was opened with a trailing slash asks for its files one folder further down.
    boolean isInFolder = path.size() == 1 || (path.size() == 2 && path.get(0).equals(folder));
    return isInFolder
        ? ConsoleFiles.file(path.get(path.size() - 1))
        : new WebEndpointResponse<>(WebEndpointResponse.STATUS_NOT_FOUND);
  }

  /** Tells the page where the other endpoints are, and which token a write must have. */
  WebEndpointResponse<Object> setup(@Nullable CsrfHeader csrf) {
    Map<String, Object> setup = new LinkedHashMap<>();
    for (String id : List.of("retry", "durablecalls")) {
      if (endpoints.getObject().getEndpoint(EndpointId.of(id))
          instanceof ExposableWebEndpoint endpoint) {
        setup.put(id, describe(endpoint));
      }
    }
    if (csrf != null) {
      setup.put("csrf", Map.of("header", csrf.name(), "token", csrf.token()));
    }
    return new WebEndpointResponse<>(setup, MimeTypeUtils.APPLICATION_JSON);
  }

  private Map<String, Object> describe(ExposableWebEndpoint endpoint) {
    String upToBasePath = "./" + "../".repeat(ownPath().size() - 1);
    return Map.of(
        "path",
        upToBasePath + String.join("/", segments(endpoint.getRootPath())),
        "writable",
        endpoint.getOperations().stream().anyMatch(each -> each.getType() == OperationType.WRITE));
  }

  private List<String> ownPath() {
    return segments(Objects.requireNonNull(endpoints.getObject().getRootPath(EndpointId.of(ID))));
  }

  private static List<String> segments(String path) {
    return List.of(StringUtils.tokenizeToStringArray(path, "/"));
  }
}
