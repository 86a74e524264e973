package dev.retry.spring.observe;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.observe.OperatedApp.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.jayway.jsonpath.JsonPath;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retries;
import dev.retry.spring.fixture.Flaky;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.skyscreamer.jsonassert.JSONAssert;
import org.skyscreamer.jsonassert.JSONCompareMode;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.ConfigurableApplicationContext;

@OperatedApp.Running
class RetryEndpointTest {

  private static final String FILE = "class path resource [dev/retry/spring/observe/operated.yml]";

  @LocalServerPort int port;
  @Autowired OperatedApp.Shop shop;
  @Autowired Retries retries;

  @Test
  void everyStrategyIsListedWithItsSource() throws Exception {
    assertThat(read("", "$.strategies.*.name"))
        .isEqualTo(
            List.of(
                "default",
                "counted",
                "homeMade",
                "inventory",
                "legacy",
                "metered",
                "payments",
                "scarce"));
    assertThat(read("", "$.strategies.default.source")).isEqualTo("defaults");
    assertThat(read("", "$.strategies.homeMade.source")).isEqualTo("bean");
    assertThat(read("", "$.strategies.inventory.source")).isEqualTo("properties");
  }

  @Test
  void aBeanWithLimitsShowsEachSettingAndWhereItCameFrom() throws Exception {
    assertJson(
        "/payments",
        JSONCompareMode.STRICT,
        """
        {"name": "payments", "source": "bean and properties",
         "settings": {
           "waits": {"value": "exponential(100ms, 30s, 2.0, FULL)", "from": "the bean payments"},
           "max-attempts": {"value": 4, "from": "retry.strategies.payments.max-attempts (FILE - 6:21)"},
           "give-up-after": {"value": "none", "from": "default"},
           "budget": {"value": 0.1, "from": "retry.strategies.payments.budget (FILE - 7:15)"},
           "budget-tokens": {"value": 10, "from": "default"},
           "max-retry-after": {"value": "30s", "from": "default"},
           "retry-on": {"value": ["java.lang.Exception"], "from": "default"},
           "do-not-retry-on": {"value": ["java.io.FileNotFoundException"],
                               "from": "retry.defaults.do-not-retry-on (FILE - 3:22)"},
           "rethrow-last": {"value": false, "from": "default"}},
         "firstWaits": ["0s to 100ms", "0s to 200ms", "0s to 400ms"],
         "tokensLeft": 10,
         "methods": [{"method": "Shop.charge", "declaredBy": "method",
                      "retryOn": ["java.io.IOException"], "fallback": "later",
                      "counts": {"calls": 0, "retries": 0, "outcomes": {}}}],
         "counts": {"calls": 0, "retries": 0, "outcomes": {}}}
        """);
  }

  @Test
  void anEntryShowsOnlyTheKeysOfItsTypeAndTheMethodsOfItsPointcut() throws Exception {
    assertJson(
        "/inventory",
        JSONCompareMode.STRICT_ORDER,
        """
        {"settings": {
           "type": {"value": "constant"}, "delay": {"value": "10s"},
           "max-attempts": {"value": "none"}, "give-up-after": {"value": "25s"},
           "retry-on": {"value": ["java.io.IOException"]},
           "do-not-retry-on": {
             "value": ["java.io.FileNotFoundException", "java.io.EOFException"],
             "from": "retry.defaults.do-not-retry-on (FILE - 3:22) and \
        retry.strategies.inventory.do-not-retry-on (FILE - 13:24)"}},
         "methods": [{"method": "Warehouse.count", "declaredBy": "pointcut"}]}
        """);
    assertThat(get("/inventory")).doesNotContain("jitter", "multiplier", "tokensLeft");
  }

  @Test
  void theFirstWaitsEndWhereACallWould() throws Exception {
    assertThat(read("/inventory", "$.firstWaits")).isEqualTo(List.of("10s", "10s"));
    assertThat(read("/legacy", "$.firstWaits")).isEqualTo(List.of());
    assertThat(read("/counted", "$.firstWaits"))
        .isEqualTo(List.of("100ms", "150ms", "225ms", "337ms", "506ms"));
  }

  @Test
  void aStrategyThatThrowsDoesNotBreakTheEndpoint() throws Exception {
    assertThat(read("/homeMade", "$.firstWaits"))
        .isEqualTo(List.of("10ms", "the strategy threw java.lang.ArithmeticException"));
  }

  @Test
  void aStrategyCountsItsMethodsAndItsPlainCalls() throws Exception {
    shop.counted(new Flaky(2));
    assertThatThrownBy(() -> shop.counted(Flaky.down()))
        .isInstanceOf(RetryLimitExceededException.class);
    retries.get("counted").call(new Flaky(1)::call);

    assertJson(
        "/counted",
        JSONCompareMode.STRICT_ORDER,
        """
        {"methods": [{"method": "Shop.counted", "until": "#result == 'ok'", "counts":
           {"calls": 2, "retries": 10, "outcomes": {"success": 1, "attempts_exhausted": 1}}}],
         "counts": {"calls": 3, "retries": 11, "outcomes": {"success": 2, "attempts_exhausted": 1}}}
        """);
  }

  @Test
  void theListSaysWhichInstanceAnswersAndWhatARequestMayChange() throws Exception {
    assertThat(read("", "$.instance.pid")).hasToString("" + ProcessHandle.current().pid());
    assertThat(read("", "$.writable")).isEqualTo(false);
    assertThat(read("", "$.entryKeys[?(@.overridable == false)].key"))
        .isEqualTo(List.of("retry-on", "do-not-retry-on", "pointcut"));
    assertThat(read("", "$.entryKeys[?(@.key == 'jitter')].choices.*"))
        .asInstanceOf(InstanceOfAssertFactories.LIST)
        .containsExactlyInAnyOrder("full", "equal", "none");
  }

  @Test
  void theListHasCountsAndWaitsAsNumbers() throws Exception {
    assertThatThrownBy(() -> retries.get("legacy").call(Flaky.down()::call))
        .isInstanceOf(RetryLimitExceededException.class);
    retries.get("legacy").run(() -> {});

    assertJson(
        "",
        JSONCompareMode.STRICT_ORDER,
        """
      {"details": {
         "legacy": {"calls": 2, "retries": 0, "failures": 1, "off": true, "overrides": [], "waits": []},
         "payments": {"waits": [{"minMillis": 0, "maxMillis": 100}, {"minMillis": 0, "maxMillis": 200},
                                {"minMillis": 0, "maxMillis": 400}]}}}
      """);
  }

  @Test
  void aNameIsFoundInAnySpellingAndAnUnknownOneIsA404() throws Exception {
    assertThat(read("/HOME-MADE", "$.name")).isEqualTo("homeMade");
    assertThat(send("GET", port, "/actuator/retry/paymnts").statusCode()).isEqualTo(404);
  }

  @Test
  void itIsReadOnly() throws Exception {
    for (String method : List.of("POST", "PUT", "DELETE")) {
      assertThat(send(method, port, "/actuator/retry").statusCode()).isEqualTo(405);
      assertThat(send(method, port, "/actuator/retry/payments").statusCode()).isEqualTo(405);
    }
  }

  @Test
  void unrestrictedAccessAloneLetsNoRequestChangeAnything() throws Exception {
    String off = "{\"key\": \"type\", \"value\": \"never\"}";
    assertThat(send(OperatedApp.post(port, "/actuator/retry/inventory", off)).statusCode())
        .isEqualTo(405);
    assertThat(read("/inventory", "$.settings.type.value")).isEqualTo("constant");
  }

  @Test
  void aNewKeyShowsOnceItIsSetAndSoDoThoseThatDependOnIt() {
    app("""
        management.endpoints.web.exposure.include: retry
        retry:
          defaults: {after-commit: stop, attempt-timeout: 2s, budget: 10%}
          strategies:
            api: {circuit-breaker: 50%, circuit-window: 8, cases: busy, budget: none}
            busy.retry-on-status: [429, 5xx]
        """)
        .run(
            context -> {
              Map<String, Object> all = context.getBean(RetryEndpoint.class).strategies();
              Map<String, Map<String, Object>> api =
                  JsonPath.read(all, "$.strategies.api.settings");
              assertThat(api).doesNotContainKeys("budget-tokens", "retry-on-status");
              assertThat(
                      Stream.of(
                              "after-commit",
                              "attempt-timeout",
                              "budget",
                              "circuit-breaker",
                              "circuit-window",
                              "circuit-open-for",
                              "cases")
                          .map(key -> api.get(key).get("value")))
                  .containsExactly("stop", "2s", "none", 0.5, 8, "10s", List.of("busy"));
              assertThat(api.get("after-commit").get("from"))
                  .asString()
                  .startsWith("retry.defaults.after-commit (");
              assertThat(JsonPath.<String>read(all, "$.strategies.api.circuit"))
                  .isEqualTo("closed");
              assertThat(
                      JsonPath.<List<String>>read(
                          all, "$.strategies.busy.settings.retry-on-status.value"))
                  .containsExactly("429", "5xx");
            });
  }

  @Test
  void itIsNotExposedByDefault() throws Exception {
    try (ConfigurableApplicationContext plain =
        new SpringApplicationBuilder(OperatedApp.class)
            .run(
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--spring.config.import=classpath:dev/retry/spring/observe/operated.yml")) {
      int other = plain.getEnvironment().getRequiredProperty("local.server.port", Integer.class);

      assertThat(send("GET", other, "/actuator/health").statusCode()).isEqualTo(200);
      assertThat(send("GET", other, "/actuator/retry").statusCode()).isEqualTo(404);
      assertThat(plain.getBeansOfType(CallCounts.class)).isEmpty();
    }
  }

  @Test
  void theSwitchForAllRetriesIsNamedAsTheReason() {
    app("retry.enabled: false\nmanagement.endpoints.web.exposure.include: retry")
        .run(
            context -> {
              Map<String, Object> view = context.getBean(RetryEndpoint.class).strategy("default");

              assertThat(JsonPath.<String>read(view, "$.settings.type.value")).isEqualTo("never");
              assertThat(JsonPath.<String>read(view, "$.settings.type.from"))
                  .startsWith("retry.enabled (");
              assertThat(view).containsEntry("firstWaits", List.of());
            });
  }

  private void assertJson(String path, JSONCompareMode mode, String expected) throws Exception {
    JSONAssert.assertEquals(expected.replace("FILE", FILE), get(path), mode);
  }

  private Object read(String path, String jsonPath) throws Exception {
    return JsonPath.read(get(path), jsonPath);
  }

  private String get(String path) throws Exception {
    return send("GET", port, "/actuator/retry" + path).body();
  }
}
