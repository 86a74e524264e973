package dev.retry.spring.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;

import com.anthropic.client.AnthropicClient;
import com.anthropic.client.okhttp.AnthropicOkHttpClient;
import com.anthropic.errors.AnthropicRetryableException;
import com.anthropic.errors.AnthropicServiceException;
import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.errors.OpenAIRetryableException;
import com.openai.errors.OpenAIServiceException;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the clients of OpenAI and Anthropic, which follow the same rules, against loopback. */
@Tag("slow")
class ModelSdksTest {

  private static final String ERROR = "{\"type\": \"error\", \"error\": {\"message\": \"No.\"}}";

  @RegisterExtension static final ScriptedServer SERVER = new ScriptedServer();

  private static OpenAIClient openAi;
  private static AnthropicClient anthropic;

  @BeforeAll
  static void makeClients() {
    openAi = openAiBuilder().maxRetries(0).build();
    anthropic = anthropicBuilder().maxRetries(0).build();
  }

  @AfterAll
  static void close() {
    openAi.close();
    anthropic.close();
  }

  private static OpenAIOkHttpClient.Builder openAiBuilder() {
    return OpenAIOkHttpClient.builder().apiKey("made-up").baseUrl(SERVER.url());
  }

  private static AnthropicOkHttpClient.Builder anthropicBuilder() {
    return AnthropicOkHttpClient.builder().apiKey("made-up").baseUrl(SERVER.url());
  }

  private static Object askOpenAi() {
    return openAi.models().retrieve("any");
  }

  private static Object askAnthropic() {
    return anthropic.models().retrieve("any");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          400 |                        | HARD_STOP []
          401 |                        | HARD_STOP []
          413 |                        | HARD_STOP []
          409 |                        | ATTEMPTS_EXHAUSTED [100, 100]
          529 |                        | ATTEMPTS_EXHAUSTED [100, 100]
          429 | Retry-After: 20        | ATTEMPTS_EXHAUSTED [20000, 20000]
          413 | Retry-After: 2         | ATTEMPTS_EXHAUSTED [2000, 2000]
          429 | retry-after-ms: 1500.5 | ATTEMPTS_EXHAUSTED [1501, 1501]
          429 | retry-after-ms: -1     | ATTEMPTS_EXHAUSTED [100, 100]
          429 | Retry-After: 31        | TIME_EXHAUSTED []
          400 | x-should-retry: true   | ATTEMPTS_EXHAUSTED [100, 100]
          500 | x-should-retry: false  | HARD_STOP []
          """)
  void theServersAdviceCountsBeforeTheStatus(int status, String header, String ending) {
    SERVER.answer(status, ERROR, header);
    Calls.with(
        "{}",
        calls -> {
          assertThat(calls.of(ModelSdksTest::askOpenAi).summary()).isEqualTo(ending);
          assertThat(calls.of(ModelSdksTest::askAnthropic).summary()).isEqualTo(ending);
        });
  }

  @ParameterizedTest
  @CsvSource({
    "retry-on: com.openai.errors.OpenAIException, 3, 1",
    "retry-on: com.anthropic.errors.AnthropicException, 1, 3",
    "retry-on: java.lang.RuntimeException, 1, 1",
    "retry-on-status: 401, 3, 3"
  })
  void theUsersFiltersBeatTheSdksVerdict(String filter, int ofOpenAi, int ofAnthropic) {
    SERVER.answer(401, ERROR, "x-should-retry: false");
    Calls.with(
        "{" + filter + "}",
        calls -> {
          assertThat(calls.of(ModelSdksTest::askOpenAi).attempts()).isEqualTo(ofOpenAi);
          assertThat(calls.of(ModelSdksTest::askAnthropic).attempts()).isEqualTo(ofAnthropic);
        });
  }

  @Test
  void theSdksRetryableExceptionsOverruleTheResponseThatTheyWrap() {
    Calls.with(
        "{}",
        calls -> {
          assertThat(calls.attempts(new OpenAIRetryableException("", Calls.http(404))))
              .isEqualTo(3);
          assertThat(calls.attempts(new AnthropicRetryableException("", Calls.http(404))))
              .isEqualTo(3);
        });
  }

  @Test
  void aMockOfAnExceptionHasNoStatusAndIsRetried() {
    Calls.with(
        "{}",
        calls -> {
          assertThat(calls.after(mock(OpenAIServiceException.class)).attempts()).isEqualTo(2);
          assertThat(calls.after(mock(AnthropicServiceException.class)).attempts()).isEqualTo(2);
        });
  }

  @Test
  void eachSdkSendsThreeRequestsUnlessItIsToldNotToRetry() {
    assertThat(requestsOf(ModelSdksTest::askOpenAi)).isOne();
    assertThat(requestsOf(ModelSdksTest::askAnthropic)).isOne();

    OpenAIClient openAiByDefault = openAiBuilder().build();
    AnthropicClient anthropicByDefault = anthropicBuilder().build();
    assertThat(requestsOf(() -> openAiByDefault.models().retrieve("any"))).isEqualTo(3);
    assertThat(requestsOf(() -> anthropicByDefault.models().retrieve("any"))).isEqualTo(3);
    openAiByDefault.close();
    anthropicByDefault.close();
  }

  private static int requestsOf(Callable<?> failing) {
    SERVER.answer(500, ERROR, "retry-after-ms: 1");
    assertThatThrownBy(failing::call).hasMessageContaining("500");
    return SERVER.requests();
  }
}
