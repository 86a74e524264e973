package dev.retry.spring.config;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.spring.config.read.PropertyScanner;
import dev.retry.spring.config.read.SettingsReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.json.BasicJsonParser;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

/** What happens where several property sources meet. */
class SourcesTest {

  private static final String LIST = "retry.strategies.api.retry-on: java.io.IOException";

  private final StandardEnvironment environment = new StandardEnvironment();

  /** Each is below those before it. */
  private SourcesTest yaml(String text) throws IOException {
    String name = "file" + environment.getPropertySources().size() + ".yml";
    new YamlPropertySourceLoader()
        .load(name, new ByteArrayResource(text.getBytes(StandardCharsets.UTF_8), name))
        .forEach(environment.getPropertySources()::addLast);
    return this;
  }

  private SourcesTest variable(String name, String value) {
    environment
        .getPropertySources()
        .addLast(
            new SystemEnvironmentPropertySource("test-systemEnvironment", Map.of(name, value)));
    return this;
  }

  private SourcesTest properties(Map<String, Object> values) {
    environment.getPropertySources().addLast(new MapPropertySource("properties", values));
    return this;
  }

  private SourcesTest vault(Map<String, String> secrets) {
    environment
        .getPropertySources()
        .addLast(
            new PropertySource<>("vault", secrets) {
              @Override
              public Object getProperty(String name) {
                return secrets.get(name);
              }
            });
    return this;
  }

  private Settings read(String... beans) {
    Map<String, String> names =
        Stream.of(beans).collect(Collectors.toMap(Spelling::canonical, name -> name));
    return new SettingsReader(names, null, null)
        .read(PropertyScanner.read(environment, names.values()));
  }

  private EntryProperties api() {
    Settings settings = read();
    settings.problems().throwIfAny();
    return settings.entry("api").values();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", "${NOT_SET:}"})
  void anEmptyVariableLeavesTheFilesValue(String empty) throws IOException {
    variable("RETRY_STRATEGIES_API_MAXATTEMPTS", empty)
        .yaml("retry.strategies.api: {max-attempts: 5, give-up-after: 1h}");
    assertThat(api().maxAttempts()).isEqualTo(5);
  }

  @Test
  void anEmptyVariableDoesNotSwitchRetriesBackOn() throws IOException {
    variable("RETRY_ENABLED", "").yaml("retry.enabled: false");
    assertThat(read().switchedOff()).isNotNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"RETRY_STRATEGIES_API_RETRYON", "RETRY_STRATEGIES_API_RETRYON_0"})
  void anEmptyVariableLeavesAnInheritedList(String name) throws IOException {
    variable(name, "").yaml("retry.defaults.retry-on: java.io.IOException");
    assertThat(api().retryOn()).containsExactly(IOException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "''", "null", "'${NOT_SET:}'"})
  void anEmptyValueInAProfileLeavesTheList(String empty) throws IOException {
    yaml("retry.strategies.api.retry-on: " + empty).yaml(LIST);
    assertThat(api().retryOn()).containsExactly(IOException.class);
  }

  @Test
  void anEmptyListReplacesOne() throws IOException {
    yaml("retry:\n  strategies:\n    api:\n      retry-on: []").yaml(LIST);
    assertThat(api().retryOn()).isEmpty();
  }

  @Test
  void aVariableCanSayEmptyListToo() throws IOException {
    variable("RETRY_STRATEGIES_API_RETRYON", "[]").yaml(LIST);
    assertThat(api().retryOn()).isEmpty();
  }

  @Test
  void anEmptyListKeyRemovesWhatTheSameFileHandsDown() {
    properties(
        Map.of(
            "retry.defaults.retry-on", "java.io.IOException", "retry.strategies.api.retry-on", ""));
    assertThat(api().retryOn()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {strategies.api.type: constant}        | {strategies.api: {delay: 2s, multiplier: 3, max-delay: 1s, jitter: none}}
          {defaults.type: constant}              | {strategies.api: {delay: 2s, multiplier: 3}}
          {strategies.api.type: constant}        | {defaults: {type: linear, delay: 2s, multiplier: 3}, strategies.api.type: exponential}
          {strategies.api.budget: none}          | {strategies.api: {delay: 2s, budget: 10%, budget-tokens: 5}}
          {defaults.circuit-breaker: none}       | {defaults: {delay: 2s, circuit-breaker: 50%, circuit-window: 5}}
          """)
  void aKeyThatAHigherSourceLeavesWithoutEffectIsIgnoredAndTheRestApplies(
      String profile, String base) throws IOException {
    yaml("retry: " + profile).yaml("retry: " + base);
    assertThat(api().delay()).isEqualTo(ofSeconds(2));
  }

  @Test
  void aHigherSourcesKeyThatTheTypeDoesNotUseIsStillRefused() throws IOException {
    yaml("retry.strategies.api.multiplier: 3").yaml("retry.strategies.api.type: constant");
    assertThat(read().problems().report()).contains("has no effect on the type constant");
  }

  @Test
  void aSourceThatCannotBeListedIsAskedForEachKeyInItsTurn() throws IOException {
    yaml("retry.strategies.api.delay: 1s")
        .vault(
            Map.of(
                "retry.shutdown-grace", "3s",
                "retry.defaults.budget", "20%",
                "retry.strategies.api.delay", "2s",
                "retry.strategies.api.max-attempts", "7",
                "retry.strategies.api.retry-on[0]", "java.io.IOException",
                "retry.strategies.api.retry-on[1]", "java.sql.SQLException",
                "retry.strategies.payment-gateway.max-attempts", "8"))
        .yaml("retry.strategies.api.max-attempts: 5");
    assertThat(api())
        .extracting(
            EntryProperties::delay,
            EntryProperties::maxAttempts,
            EntryProperties::budget,
            EntryProperties::retryOn)
        .containsExactly(
            ofSeconds(1), 7, new Percentage(0.2), List.of(IOException.class, SQLException.class));
    assertThat(read().shutdownGrace()).isEqualTo(ofSeconds(3));
    assertThat(read("paymentGateway").entry("paymentGateway").values().maxAttempts()).isEqualTo(8);
  }

  @Test
  void aBadValueInSuchASourceIsRefusedWithItsPlace() {
    vault(Map.of("retry.defaults.delay", "soon"));
    assertThat(read().problems().report())
        .contains("retry.defaults.delay (", "vault", "cannot be \"soon\"");
  }

  @Test
  void nullInTheJsonVariableIsNoKeyAndAnEmptyArrayIsAList() throws IOException {
    variable(
        "SPRING_APPLICATION_JSON",
        """
        {"retry": {"strategies": {"api": {"max-attempts": null, "do-not-retry-on": null, "retry-on": []}}}}""");
    yaml(
        LIST + "\nretry.strategies.api: {max-attempts: 5, do-not-retry-on: java.sql.SQLException}");
    new SpringApplicationBuilder(Object.class)
        .environment(environment)
        .web(WebApplicationType.NONE)
        .properties("spring.main.banner-mode=off")
        .run()
        .close();
    assertThat(api())
        .extracting(
            EntryProperties::maxAttempts, EntryProperties::doNotRetryOn, EntryProperties::retryOn)
        .containsExactly(5, List.of(SQLException.class), List.of());
  }

  @Test
  void soIsTheWordThatSpringMakesOfItWithoutJackson() throws IOException {
    environment
        .getPropertySources()
        .addFirst(
            new MapPropertySource(
                "spring.application.json",
                new BasicJsonParser().parseMap("{\"retry.strategies.api.delay\": null}")));
    yaml("retry.strategies.api.delay: 2s");
    assertThat(api().delay()).isEqualTo(ofSeconds(2));
  }
}
