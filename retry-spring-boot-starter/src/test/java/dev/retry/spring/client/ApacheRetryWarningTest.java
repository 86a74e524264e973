package dev.retry.spring.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retryable;
import dev.retry.spring.autoconfigure.ApacheClientAutoConfiguration;
import dev.retry.spring.fixture.Apps;
import dev.retry.spring.fixture.RetryLog;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hc.client5.http.impl.DefaultHttpRequestRetryStrategy;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.core5.util.TimeValue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.http.client.ClientHttpRequestFactoryBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.util.ClassUtils;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;

/** Checks that the warning on Apache's own retry comes exactly when requests are doubled. */
class ApacheRetryWarningTest {

  @RegisterExtension static final ScriptedServer SERVER = new ScriptedServer();
  @RegisterExtension final RetryLog log = new RetryLog();

  static class Rates {
    private final RestClient client;

    Rates(RestClient.Builder builder) {
      client = builder.build();
    }

    @Retryable
    public String fetch() {
      return client.get().uri(SERVER.url()).retrieve().body(String.class);
    }
  }

  /** Keeps its client where the probe does not look, as an interface client does. */
  static class HiddenClient {
    final Supplier<RestClient> client;

    HiddenClient(RestClient.Builder builder) {
      client = builder::build;
    }
  }

  static class Cure {
    @Bean
    ClientHttpRequestFactoryBuilder<?> withoutApachesRetry() {
      return ClientHttpRequestFactoryBuilder.httpComponents()
          .withHttpClientCustomizer(HttpClientBuilder::disableAutomaticRetries);
    }
  }

  /** The two generations of Boot keep these auto-configurations in different packages. */
  private static ApplicationContextRunner app() {
    Class<?>[] configurations =
        ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
            .filter(
                name -> name.matches(".*\\.((Imperative)?Http|Rest|Apache)ClientAutoConfiguration"))
            .map(name -> ClassUtils.resolveClassName(name, null))
            .toArray(Class<?>[]::new);
    return Apps.app().withConfiguration(AutoConfigurations.of(configurations));
  }

  private static int requestsOfThreeAttempts(ApplicationContextRunner app) {
    SERVER.answer(503, "{}", null);
    app.run(
        context ->
            assertThatThrownBy(context.getBean(Rates.class)::fetch)
                .isInstanceOf(RetryLimitExceededException.class));
    return SERVER.requests();
  }

  private List<String> warnings() {
    return log.warnings().stream().filter(line -> line.contains("Apache")).toList();
  }

  @Test
  @Tag("slow")
  void oneWarningNamesTheBeansWhoseRequestsAreDoubled() {
    var app = app().withBean("rates", Rates.class).withBean("hidden", HiddenClient.class);

    assertThat(requestsOfThreeAttempts(app)).isEqualTo(6);
    assertThat(warnings())
        .singleElement()
        .asString()
        .contains("retries by itself: hidden, rates.", "disableAutomaticRetries");
  }

  @Test
  void theBeanThatTheWarningNamesEndsTheDoublingAndTheWarning() {
    var app = app().withUserConfiguration(Cure.class, Rates.class, HiddenClient.class);

    assertThat(requestsOfThreeAttempts(app)).isEqualTo(3);
    assertThat(warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"simple", "jdk"})
  void choosingAnotherClientEndsThemToo(String factory) {
    var app =
        app()
            .withUserConfiguration(Rates.class, HiddenClient.class)
            .withPropertyValues(
                "spring.http.clients.imperative.factory=" + factory,
                "spring.http.client.factory=" + factory);

    assertThat(requestsOfThreeAttempts(app)).isEqualTo(3);
    assertThat(warnings()).isEmpty();
  }

  @Test
  void theRequestFactoryThatTheWarningNamesCuresAClientThatIsBuiltByHand() {
    var apache = HttpClients.custom().disableAutomaticRetries().build();
    RestClient.Builder builder =
        RestClient.builder().requestFactory(new HttpComponentsClientHttpRequestFactory(apache));

    assertThat(requestsOfThreeAttempts(app().withBean(Rates.class, () -> new Rates(builder))))
        .isEqualTo(3);
    assertThat(warnings()).isEmpty();
  }

  @Test
  @SuppressWarnings("removal") // Applications use RestTemplate although Spring has deprecated it.
  void clientsThatAreBuiltByHandAreFoundAlthoughBootsBuilderIsCured() {
    var template = new RestTemplate(new HttpComponentsClientHttpRequestFactory());
    template.getInterceptors().add((request, body, next) -> next.execute(request, body));
    app()
        .withUserConfiguration(Cure.class)
        .withBean("plain", RestClient.class, RestClient::create)
        .withBean("template", RestTemplate.class, () -> template)
        .run(context -> assertThat(context).hasNotFailed());

    assertThat(warnings()).singleElement().asString().contains("itself: plain, template.");
  }

  @Test
  void anApplicationWithoutAClientOrWithItsOwnRetryStrategyIsNotWarned() {
    var chosen = new DefaultHttpRequestRetryStrategy(2, TimeValue.ofSeconds(1));
    var factory =
        new HttpComponentsClientHttpRequestFactory(
            HttpClients.custom().setRetryStrategy(chosen).build());
    app().run(context -> assertThat(context).hasSingleBean(ApacheClientAutoConfiguration.class));
    app()
        .withBean(RestClient.class, () -> RestClient.builder().requestFactory(factory).build())
        .run(context -> assertThat(context).hasNotFailed());

    assertThat(warnings()).isEmpty();
  }
}
