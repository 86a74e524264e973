package dev.retry.spring.client;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.ai.ollama.api.OllamaApi;
import org.springframework.ai.retry.NonTransientAiException;
import org.springframework.ai.retry.TransientAiException;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.RestClient;

/** Runs Spring AI's client for Ollama against a server on loopback. */
@Tag("slow")
class SpringAiTest {

  @RegisterExtension static final ScriptedServer SERVER = new ScriptedServer();

  private static OllamaApi ollama;

  @BeforeAll
  static void makeClient() {
    var http = RestClient.builder().requestFactory(new SimpleClientHttpRequestFactory());
    ollama = OllamaApi.builder().baseUrl(SERVER.url()).restClientBuilder(http).build();
  }

  @ParameterizedTest
  @CsvSource({
    "{}, 401, 1",
    "{}, 429, 3",
    "{}, 503, 3",
    "{retry-on: org.springframework.ai.retry.NonTransientAiException}, 401, 3",
    "{retry-on: org.springframework.ai.retry.TransientAiException}, 429, 1",
    "{retry-on: java.lang.RuntimeException}, 401, 1",
    "{retry-on-status: 401}, 401, 3",
    "{retry-on-status: 401}, 503, 1"
  })
  void theStatusInTheMessageIsJudgedLikeAnyOther(String entry, int status, int attempts) {
    SERVER.answer(status, "{\"error\": \"404 - not the status\"}", null);
    Calls.with(
        entry, calls -> assertThat(calls.of(ollama::listModels).attempts()).isEqualTo(attempts));
  }

  /**
   * Boot's error handler writes these messages, and the keys under spring.ai.retry pick the type.
   */
  @Test
  void theTypeDecidesUnlessANonTransientExceptionHasA4xx() {
    Calls.with(
        "{}",
        calls -> {
          assertThat(calls.attempts(new TransientAiException("HTTP 404 - loading"))).isEqualTo(3);
          assertThat(calls.attempts(new TransientAiException("", Calls.http(404)))).isEqualTo(3);
          assertThat(calls.attempts(new NonTransientAiException("HTTP 429 - busy"))).isEqualTo(3);
          assertThat(calls.attempts(new NonTransientAiException("HTTP 501 - never"))).isOne();
          assertThat(calls.attempts(new NonTransientAiException("over 429 - tokens"))).isOne();
          assertThat(calls.attempts(new NonTransientAiException(null))).isOne();
        });
  }
}
