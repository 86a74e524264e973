package dev.retry.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;

class EndpointTest {

  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final Pattern REFERENCE =
      Pattern.compile("(?:src=|href=|from )[\"'](\\./[^\"']+)");
  private static final AutoConfigurations CONSOLE =
      AutoConfigurations.of(RetryConsoleAutoConfiguration.class);

  @ParameterizedTest
  @ValueSource(strings = {"servlet", "reactive"})
  void thePageItsFilesAndItsSetupAreServedUnderAnyPath(String stack) throws Exception {
    try (var shop =
        Shop.withoutStoredCalls(
            "spring.main.web-application-type=" + stack,
            "server.servlet.context-path=/shop",
            "spring.webflux.base-path=/shop",
            "management.endpoints.web.base-path=/manage",
            "management.endpoints.web.path-mapping.retryconsole=ui/console",
            "management.endpoints.web.path-mapping.retry=retries")) {
      String console = shop.url("/shop/manage/ui/console");

      for (String address : List.of(console, console + "/")) {
        HttpResponse<String> page = get(URI.create(address));
        assertThat(typeOf(page)).startsWith("text/html");
        assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
            .contains("default-src 'none'", "script-src 'self'", "frame-ancestors 'none'")
            .doesNotContain("unsafe");
        assertThat(references(page)).hasSize(4);
        for (URI file : references(page)) {
          assertThat(typeOf(get(file))).matches("(text/css|text/javascript|image/svg\\+xml);.*");
        }
      }
      Map<String, Object> setup = JsonPath.read(get(URI.create(console + "/setup")).body(), "$");
      assertThat(setup)
          .isEqualTo(Map.of("retry", Map.of("path", "./../retries", "writable", true)));
      for (String other :
          List.of("/missing.js", "/index.html", "/other/main.js", "/Console.class")) {
        assertThat(get(URI.create(console + other)).statusCode()).as(other).isEqualTo(404);
      }
    }
  }

  @Test
  void nothingIsAddedUntilTheEndpointIsExposed() {
    new WebApplicationContextRunner()
        .withConfiguration(CONSOLE)
        .run(context -> assertThat(context).doesNotHaveBean(ServletConsoleEndpoint.class));
    new ReactiveWebApplicationContextRunner()
        .withConfiguration(CONSOLE)
        .run(context -> assertThat(context).doesNotHaveBean("devRetryConsoleExchangeFilter"));
  }

  @Test
  void anApplicationWithoutAWebServerGetsNoEndpoint() {
    new ApplicationContextRunner()
        .withConfiguration(CONSOLE)
        .withPropertyValues("management.endpoints.web.exposure.include=*")
        .run(context -> assertThat(context).doesNotHaveBean("devRetryConsoleEndpoint"));
  }

  @Test
  void aNativeImageKeepsThePage() {
    var hints = new RuntimeHints();
    new ConsoleFiles.Hints().registerHints(hints, null);

    assertThat(RuntimeHintsPredicates.resource().forResource("dev/retry/console/page/main.js"))
        .accepts(hints);
  }

  private static List<URI> references(HttpResponse<String> response) {
    return REFERENCE
        .matcher(response.body())
        .results()
        .map(match -> response.uri().resolve(match.group(1)))
        .toList();
  }

  private static String typeOf(HttpResponse<String> response) {
    assertThat(response.statusCode()).as("%s", response.uri()).isEqualTo(200);
    return response.headers().firstValue("Content-Type").orElseThrow();
  }

  private static HttpResponse<String> get(URI address) throws Exception {
    return HTTP.send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString());
  }
}
