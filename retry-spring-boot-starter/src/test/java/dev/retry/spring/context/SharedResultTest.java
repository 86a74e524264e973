package dev.retry.spring.context;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.runners.Patience.failureOf;
import static dev.retry.spring.runners.Patience.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.spring.Retryable;
import dev.retry.spring.fixture.Flaky;
import dev.retry.spring.runners.scenarios.CallerState;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.support.ScopeNotActiveException;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.RequestScope;
import org.springframework.web.context.request.ServletRequestAttributes;
import reactor.core.publisher.Mono;

/** What does not travel with an asynchronous call. */
class SharedResultTest {

  static class Service {
    @Retryable
    public CompletableFuture<String> future(Supplier<CompletableFuture<String>> body) {
      return body.get();
    }

    @Retryable
    public Mono<String> mono(Supplier<CompletableFuture<String>> body) {
      return Mono.fromFuture(body.get());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSecondCallersCallbackSeesNeitherTheFirstOnesAuthenticationNorItsMdc(boolean mono) {
    app()
        .withBean(Service.class)
        .run(
            context -> {
              Service service = context.getBean(Service.class);
              var answer = new CompletableFuture<String>();
              CompletableFuture<String> shared =
                  CallerState.during(
                      () ->
                          mono
                              ? service.mono(() -> answer).toFuture()
                              : service.future(() -> answer));
              var seen = shared.thenApply(value -> CallerState.ofThisThread());

              answer.complete("ok");

              assertThat(resultOf(seen)).isEqualTo(CallerState.ABSENT);
            });
  }

  @org.springframework.context.annotation.Scope(
      value = "request",
      proxyMode = ScopedProxyMode.TARGET_CLASS)
  static class Tenant {
    public String id() {
      return "acme";
    }
  }

  @Test
  void aLaterAttemptHasNoRequestScopeSoTheValueIsReadBeforeTheCall() {
    app()
        .withInitializer(
            context -> context.getBeanFactory().registerScope("request", new RequestScope()))
        .withUserConfiguration(Tenant.class)
        .withBean(Service.class)
        .run(
            context -> {
              Service service = context.getBean(Service.class);
              Tenant tenant = context.getBean(Tenant.class);
              RequestContextHolder.setRequestAttributes(
                  new ServletRequestAttributes(new MockHttpServletRequest()));
              try {
                Flaky inside = new Flaky(1);
                Flaky outside = new Flaky(1);
                String id = tenant.id();

                assertThat(
                        failureOf(
                            service.future(
                                () ->
                                    CompletableFuture.completedFuture(
                                        tenant.id() + inside.call()))))
                    .hasCauseInstanceOf(ScopeNotActiveException.class)
                    .hasStackTraceContaining("failure 1");
                assertThat(
                        resultOf(
                            service.future(
                                () -> CompletableFuture.completedFuture(id + outside.call()))))
                    .isEqualTo("acmeok");
              } finally {
                RequestContextHolder.resetRequestAttributes();
              }
            });
  }
}
