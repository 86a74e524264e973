package dev.retry.spring.observe;

import static dev.retry.spring.observe.OperatedApp.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.jayway.jsonpath.JsonPath;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.RetrySettings;
import dev.retry.spring.fixture.Apps;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.fixture.RetryLog;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.http.HttpHeaders;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;

/** The endpoint where it is writable, over HTTP and behind Spring Security. */
@SpringBootTest(
    classes = {OperatedApp.class, EndpointWritesTest.Secured.class},
    webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
    properties = {
      "server.address=127.0.0.1",
      "spring.config.import=classpath:dev/retry/spring/observe/operated.yml",
      "management.endpoints.web.exposure.include=retry",
      "retry.endpoint.writable=true",
      "secret=7"
    })
class EndpointWritesTest {

  private static final String OFF =
      "{\"key\": \"type\", \"value\": \"never\", \"expiresIn\": \"30m\"}";

  @EnableWebSecurity
  static class Secured {
    @Bean
    SecurityFilterChain chain(HttpSecurity http) throws Exception {
      return http.authorizeHttpRequests(
              rules ->
                  rules.requestMatchers("/actuator/**").hasRole("OPS").anyRequest().permitAll())
          .httpBasic(Customizer.withDefaults())
          .csrf(csrf -> csrf.ignoringRequestMatchers("/actuator/**"))
          .build();
    }

    @Bean
    InMemoryUserDetailsManager users() {
      return new InMemoryUserDetailsManager(
          User.withUsername("ops").password("{noop}test").roles("OPS").build(),
          User.withUsername("guest").password("{noop}test").roles("GUEST").build()) {
        @Override
        public UserDetails updatePassword(UserDetails user, String password) {
          return user; // Or each request would wait for bcrypt.
        }
      };
    }
  }

  @RegisterExtension final RetryLog log = new RetryLog();
  @LocalServerPort int port;
  @Autowired OperatedApp.Shop shop;
  @Autowired RetrySettings settings;
  @Autowired ConfigurableEnvironment environment;

  @AfterEach
  void undo() {
    environment.getPropertySources().remove("closed");
    settings.reload();
    settings.reset("metered");
  }

  private static HttpResponse<String> as(String user, HttpRequest.Builder request)
      throws Exception {
    return send(
        request.header(
            "Authorization", "Basic " + HttpHeaders.encodeBasicAuth(user, "test", null)));
  }

  private HttpRequest.Builder post(String json) {
    return OperatedApp.post(port, "/actuator/retry/metered", json);
  }

  private HttpRequest.Builder metered() {
    return OperatedApp.request(port, "/actuator/retry/metered");
  }

  private int calls() {
    Flaky down = Flaky.down();
    assertThatThrownBy(() -> shop.blocking(down)).isInstanceOf(RetryLimitExceededException.class);
    return down.calls();
  }

  @Test
  void aPostOverridesAndADeleteResets() throws Exception {
    Instant before = Instant.now();
    assertThat(as("ops", post(OFF)).statusCode()).isEqualTo(200);
    assertThat(calls()).isEqualTo(1);
    String from = JsonPath.read(as("ops", metered()).body(), "$.settings.type.from");
    assertThat(from).startsWith("retry.strategies.metered.type (override, expires at ");
    assertThat(Instant.parse(from.replaceAll(".* |\\)", "")))
        .isBetween(before.plusSeconds(1799), Instant.now().plusSeconds(1800));

    String answer = as("ops", post("{\"key\": \"max-attempts\", \"value\": 5}")).body();
    assertThat(JsonPath.<Map<String, Object>>read(answer, "$.settings.max-attempts"))
        .isEqualTo(Map.of("value", 5, "from", "retry.strategies.metered.max-attempts (override)"));

    assertThat(as("ops", metered().DELETE()).statusCode()).isEqualTo(200);
    assertThat(calls()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"expiresIn", "expires-in", "expires_in", "ExpiresIn"})
  void anExpiryCountsInAnySpelling(String field) throws Exception {
    assertThat(as("ops", post(OFF.replace("expiresIn", field))).statusCode()).isEqualTo(200);

    String all = as("ops", OperatedApp.request(port, "/actuator/retry")).body();
    assertThat(JsonPath.<Boolean>read(all, "$.writable")).isTrue();
    assertThat(JsonPath.<Boolean>read(all, "$.details.metered.off")).isTrue();
    assertThat(JsonPath.<String>read(all, "$.details.metered.overrides[0].key")).isEqualTo("type");
    assertThat(Instant.parse(JsonPath.read(all, "$.details.metered.overrides[0].expiresAt")))
        .isBetween(Instant.now().plusSeconds(1700), Instant.now().plusSeconds(1800));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    "expireIn": "30m"                      | Did you mean "expiresIn"?
    "ttl": "30m"                           | does not know "ttl"
    "expiresIn": "1m", "expires-in": "30m" | in two spellings
    """)
  void aFieldThatIsNotKnownIsA400AndChangesNothing(String fields, String why) throws Exception {
    HttpResponse<String> answer =
        as("ops", post("{\"key\": \"type\", \"value\": \"never\", " + fields + "}"));

    assertThat(answer.statusCode()).isEqualTo(400);
    assertThat(JsonPath.<String>read(answer.body(), "$.error")).contains(why);
    assertThat(calls()).isEqualTo(3);
  }

  @Test
  void aDeleteThatNamesOneKeyDoesNotResetThemAll() throws Exception {
    settings.override("metered", "type", "never");

    assertThat(
            as("ops", OperatedApp.request(port, "/actuator/retry/metered?key=delay").DELETE())
                .statusCode())
        .isEqualTo(400);
    assertThat(calls()).isEqualTo(1);
    assertThat(
            as("ops", OperatedApp.request(port, "/actuator/retry/metered?_csrf=token").DELETE())
                .statusCode())
        .isEqualTo(200);
  }

  @Test
  void theRulesOfSpringSecurityApply() throws Exception {
    assertThat(send(post(OFF)).statusCode()).isEqualTo(401);
    assertThat(as("guest", post(OFF)).statusCode()).isEqualTo(403);
    assertThat(as("guest", metered().DELETE()).statusCode()).isEqualTo(403);
    assertThat(calls()).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          type                    | nevr                | 1m   | cannot be "nevr"
          type                    | ''                  | 1m   | send DELETE
          ''                      | never               | 1m   | key must name a key
          type                    | never               | soon | expiresIn cannot be "soon"
          type                    | never               | 30   | with its unit
          type                    | never               | -1s  | must be positive
          max-attempts            | ${secret}           | 1m   | cannot be "${secret}"
          max-attempts            | '#{3 + 4}'          | 1m   | cannot be "#{3 + 4}"
          max-attempts            | 1\\nWARN forged     | 1m   | cannot be "1?WARN forged"
          type\\r\\nWARN forged   | never               | 1m   | Write one line
          retry-on                | java.io.IOException | 1m   | names classes or methods
          DO_NOT_RETRY_ON         | java.io.IOException | 1m   | names classes or methods
          retry-on[0]             | java.io.IOException | 1m   | is not a known key
          pointcut                | within(a..*)        | 1m   | names classes or methods
          retry.endpoint.writable | false               | 1m   | is not a known key
          endpoint.writable       | false               | 1m   | is not a known key
          """)
  void aBadRequestIsA400ThatSaysWhyAndLogsNothing(
      String key, String value, String expiresIn, String why) throws Exception {
    log.showDebug();
    HttpResponse<String> answer =
        as(
            "ops",
            post(
                "{\"key\": \"%s\", \"value\": \"%s\", \"expiresIn\": \"%s\"}"
                    .formatted(key, value, expiresIn)));
    assertThat(answer.statusCode()).isEqualTo(400);
    assertThat(JsonPath.<String>read(answer.body(), "$.error")).contains(why);
    assertThat(List.of(log.warnings(), log.infos(), log.debug())).allMatch(List::isEmpty);
    assertThat(calls()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"type", "never", "30m"})
  void anOversizedTextGetsAShort400(String replaced) throws Exception {
    HttpResponse<String> answer = as("ops", post(OFF.replace(replaced, "9".repeat(2_000_000))));
    assertThat(answer.statusCode()).isEqualTo(400);
    assertThat(answer.body()).hasSizeLessThan(500);
  }

  @Test
  void aMissingValueIsA400AndAnUnknownNameA404() throws Exception {
    assertThat(as("ops", post("{\"key\": \"type\"}")).statusCode()).isEqualTo(400);
    assertThat(as("ops", OperatedApp.post(port, "/actuator/retry/metred", OFF)).statusCode())
        .isEqualTo(404);
    assertThat(as("ops", OperatedApp.request(port, "/actuator/retry/metred").DELETE()).statusCode())
        .isEqualTo(404);
  }

  @Test
  void aReloadCanCloseIt() throws Exception {
    environment
        .getPropertySources()
        .addFirst(new MapPropertySource("closed", Map.of("retry.endpoint.writable", "false")));
    settings.reload();
    assertThat(as("ops", post(OFF)).statusCode()).isEqualTo(405);
    assertThat(calls()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"retry.endpoint-writable", "retry.Endpoint.Writable"})
  void everySpellingOfTheKeyOpensIt(String key) {
    Apps.app()
        .withPropertyValues("management.endpoints.web.exposure.include=retry", key + "=true")
        .run(context -> assertThat(context).hasSingleBean(RetryEndpointWrites.class));
  }

  @Test
  void actuatorsReadOnlyAccessBeatsTheKey() throws Exception {
    try (ConfigurableApplicationContext readOnly =
        new SpringApplicationBuilder(OperatedApp.class)
            .run(
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--spring.config.import=classpath:dev/retry/spring/observe/operated.yml",
                "--management.endpoints.web.exposure.include=retry",
                "--management.endpoint.retry.access=read-only",
                "--retry.endpoint.writable=true")) {
      int other = readOnly.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
      assertThat(send("GET", other, "/actuator/retry/metered").statusCode()).isEqualTo(200);
      assertThat(JsonPath.<Boolean>read(send("GET", other, "/actuator/retry").body(), "$.writable"))
          .isFalse();
      assertThat(send(OperatedApp.post(other, "/actuator/retry/metered", OFF)).statusCode())
          .isEqualTo(405);
      assertThat(send("DELETE", other, "/actuator/retry/metered").statusCode()).isEqualTo(405);
    }
  }
}
