package dev.retry.spring.client;

import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.stubbing.Scenario;
import dev.retry.Outcome;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retryable;
import dev.retry.spring.autoconfigure.RetryAutoConfiguration;
import dev.retry.spring.fixture.Apps;
import dev.retry.test.VirtualClock;
import java.lang.reflect.Method;
import java.net.http.HttpClient;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.http.client.reactive.JdkClientHttpConnector;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import org.springframework.web.reactive.function.client.support.WebClientAdapter;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;

/** Checks statuses and {@code Retry-After} through each of Spring's clients. */
@SuppressWarnings("removal") // Spring is retiring RestTemplate, but applications have it.
class HttpClientsTest {

  private static final WireMockServer SERVER =
      new WireMockServer(options().bindAddress("127.0.0.1").dynamicPort());
  private static ConfigurableApplicationContext context;

  public interface Client {
    @Retryable
    String fetch();

    @Retryable("broad")
    default String broadly() {
      return fetch();
    }

    @Retryable("conflicts")
    default String withConflicts() {
      return fetch();
    }
  }

  public interface Remote {
    @Retryable
    @GetExchange("/")
    String fetch();

    @Retryable("broad")
    @GetExchange("/")
    String broadly();

    @Retryable("conflicts")
    @GetExchange("/")
    String withConflicts();
  }

  static class Clients {
    @Bean
    Client restClient() {
      RestClient client = rest();
      return () -> client.get().retrieve().body(String.class);
    }

    @Bean
    Client restTemplate() {
      var template = new RestTemplate(new SimpleClientHttpRequestFactory());
      return () -> template.getForObject(url(), String.class);
    }

    @Bean
    Client webClient() {
      WebClient client = web();
      return () -> client.get().retrieve().bodyToMono(String.class).block();
    }

    @Bean
    Remote restInterface() {
      return HttpServiceProxyFactory.builderFor(RestClientAdapter.create(rest()))
          .build()
          .createClient(Remote.class);
    }

    @Bean
    Remote webInterface() {
      return HttpServiceProxyFactory.builderFor(WebClientAdapter.create(web()))
          .build()
          .createClient(Remote.class);
    }

    private static RestClient rest() {
      return RestClient.builder()
          .requestFactory(new SimpleClientHttpRequestFactory())
          .baseUrl(url())
          .build();
    }

    private static WebClient web() {
      return WebClient.builder()
          .clientConnector(
              new JdkClientHttpConnector(
                  HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()))
          .baseUrl(url())
          .build();
    }

    private static String url() {
      return "http://127.0.0.1:" + SERVER.port() + "/";
    }
  }

  static Stream<String> clients() {
    return Stream.of("restClient", "restTemplate", "webClient", "restInterface", "webInterface");
  }

  @BeforeAll
  static void start() {
    SERVER.start();
    var application = new AnnotationConfigApplicationContext();
    Apps.addYaml(
        application.getEnvironment(),
        """
        retry:
          defaults: {type: constant, delay: 100ms}
          strategies:
            broad:
              max-retry-after: 1m
              retry-on:
                - org.springframework.web.client.RestClientException
                - org.springframework.web.reactive.function.client.WebClientException
            conflicts:
              retry-on:
                - org.springframework.web.client.RestClientException
                - org.springframework.web.client.HttpClientErrorException.Conflict
                - org.springframework.web.reactive.function.client.WebClientResponseException$Conflict
        """);
    application.register(Clients.class, VirtualClock.class, RetryAutoConfiguration.class);
    application.refresh();
    context = application;
  }

  @AfterAll
  static void stop() {
    context.close();
    SERVER.stop();
  }

  /** Returns the waits, or else the failure, of a call that gets this answer and then a 200. */
  private static Object call(String bean, String method, ResponseDefinitionBuilder first) {
    SERVER.resetAll();
    SERVER.stubFor(
        get("/")
            .inScenario("s")
            .whenScenarioStateIs(Scenario.STARTED)
            .willReturn(first)
            .willSetStateTo("up"));
    SERVER.stubFor(get("/").inScenario("s").whenScenarioStateIs("up").willReturn(ok("fine")));
    VirtualClock clock = context.getBean(VirtualClock.class);
    clock.reset();
    Object client = context.getBean(bean);
    try {
      Method called =
          ClassUtils.getMethod(client instanceof Client ? Client.class : Remote.class, method);
      assertThat(ReflectionUtils.invokeMethod(called, client)).isEqualTo("fine");
      return clock.waits();
    } catch (RuntimeException failure) {
      assertThat(SERVER.getAllServeEvents()).hasSize(1);
      return failure;
    }
  }

  private static ResponseDefinitionBuilder busy(int code, String... retryAfter) {
    return status(code).withHeader("Retry-After", retryAfter);
  }

  @ParameterizedTest
  @MethodSource("clients")
  void theLongerOfTheServersWaitAndTheStrategysIsTaken(String client) {
    assertThat(call(client, "fetch", busy(429, "2"))).isEqualTo(List.of(ofSeconds(2)));
    assertThat(call(client, "fetch", busy(503, "30", "4"))).isEqualTo(List.of(ofSeconds(30)));
    for (String value : List.of("0", "", "-5", "soon", "Sun, 06 Nov 1994 08:49:37 GMT")) {
      assertThat(call(client, "fetch", busy(503, value))).isEqualTo(List.of(ofMillis(100)));
    }
  }

  @ParameterizedTest
  @MethodSource("clients")
  void tooLongAWaitEndsTheCallAtOnce(String client) {
    for (String value : List.of("31", "9".repeat(40), "Fri, 31 Dec 9999 23:59:59 GMT")) {
      assertThat(call(client, "fetch", busy(503, value)))
          .isInstanceOfSatisfying(
              RetryLimitExceededException.class,
              limit -> assertThat(limit.outcome()).isEqualTo(Outcome.TIME_EXHAUSTED));
    }
    assertThat(call(client, "broadly", busy(503, "31"))).isEqualTo(List.of(ofSeconds(31)));
  }

  @ParameterizedTest
  @MethodSource("clients")
  void aClientErrorIsAHardStopButForThreeStatuses(String client) {
    for (int code : new int[] {400, 403, 404, 409, 422, 499}) {
      assertThat(call(client, "fetch", busy(code, "1")))
          .isInstanceOfAny(HttpClientErrorException.class, WebClientResponseException.class);
    }
    for (int code : new int[] {408, 425, 429, 500, 502}) {
      assertThat(call(client, "fetch", status(code))).isEqualTo(List.of(ofMillis(100)));
    }
  }

  @ParameterizedTest
  @MethodSource("clients")
  void onlyNamingTheStatusOrItsTypeLiftsThat(String client) {
    assertThat(call(client, "broadly", status(404)))
        .isInstanceOfAny(HttpClientErrorException.class, WebClientResponseException.class);
    assertThat(call(client, "withConflicts", status(404)))
        .isInstanceOfAny(HttpClientErrorException.class, WebClientResponseException.class);
    assertThat(call(client, "withConflicts", status(409))).isEqualTo(List.of(ofMillis(100)));
  }
}
