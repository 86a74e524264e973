package dev.retry.spring.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchException;

import dev.retry.spring.FailedResponse;
import dev.retry.spring.ResponseReader;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.apache5.ProxyConfiguration;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.SqsClientBuilder;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;

/** Runs the AWS SDK's client for SQS against a server on loopback. */
@Tag("slow")
class AwsSdkTest {

  @RegisterExtension static final ScriptedServer SERVER = new ScriptedServer();

  private static Map<String, String> isolation;
  private static SqsClient sqs;

  @BeforeAll
  static void makeAClientThatKnowsNothingOfThisMachine(@TempDir Path empty) {
    isolation =
        Map.of(
            "aws.configFile", empty.resolve("config").toString(),
            "aws.sharedCredentialsFile", empty.resolve("credentials").toString(),
            "aws.disableEc2Metadata", "true");
    isolation.forEach(System::setProperty);
    sqs =
        builder()
            .overrideConfiguration(
                settings -> settings.retryStrategy(AwsRetryStrategy.doNotRetry()))
            .build();
  }

  @AfterAll
  static void close() {
    sqs.close();
    isolation.keySet().forEach(System::clearProperty);
  }

  private static SqsClientBuilder builder() {
    var noProxy =
        ProxyConfiguration.builder()
            .useEnvironmentVariableValues(false)
            .useSystemPropertyValues(false);
    return SqsClient.builder()
        .endpointOverride(URI.create(SERVER.url()))
        .region(Region.EU_WEST_1)
        .defaultsMode(DefaultsMode.LEGACY)
        .httpClientBuilder(Apache5HttpClient.builder().proxyConfiguration(noProxy.build()))
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create("made-up", "made-up")));
  }

  private static void answer(int status, String errorCode, String header) {
    SERVER.answer(status, "{\"__type\": \"com.amazonaws.sqs#" + errorCode + "\"}", header);
  }

  private static Object findQueue() {
    return sqs.getQueueUrl(request -> request.queueName("orders"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          400 | QueueDoesNotExist      |                         | HARD_STOP []
          403 | AccessDenied           |                         | HARD_STOP []
          400 | ThrottlingException    |                         | ATTEMPTS_EXHAUSTED [100, 100]
          403 | RequestThrottled       |                         | ATTEMPTS_EXHAUSTED [100, 100]
          400 | RequestTimeout         |                         | ATTEMPTS_EXHAUSTED [100, 100]
          400 | RequestExpired         |                         | ATTEMPTS_EXHAUSTED [100, 100]
          500 | InternalFailure        |                         | ATTEMPTS_EXHAUSTED [100, 100]
          503 | SlowDown               | Retry-After: 20         | ATTEMPTS_EXHAUSTED [20000, 20000]
          400 | ThrottlingException    | x-amz-retry-after: 1500 | ATTEMPTS_EXHAUSTED [1500, 1500]
          503 | SlowDown               | Retry-After: 31         | TIME_EXHAUSTED []
          """)
  void theErrorCodeCountsBeforeTheStatus(int status, String code, String header, String ending) {
    answer(status, code, header);
    Calls.with(
        "{}", calls -> assertThat(calls.of(AwsSdkTest::findQueue).summary()).isEqualTo(ending));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          retry-on: software.amazon.awssdk.core.exception.SdkException                  | QueueDoesNotExist   | 3
          retry-on: software.amazon.awssdk.services.sqs.model.SqsException              | QueueDoesNotExist   | 3
          retry-on: [software.amazon.awssdk.core.exception.SdkClientException, java.lang.Exception] | QueueDoesNotExist | 3
          retry-on: software.amazon.awssdk.core.exception.SdkClientException            | QueueDoesNotExist   | 1
          retry-on: java.lang.RuntimeException                                          | QueueDoesNotExist   | 1
          retry-on: [com.stripe.exception.StripeException, java.lang.RuntimeException]  | QueueDoesNotExist   | 1
          retry-on: java.io.IOException                                                 | ThrottlingException | 1
          retry-on-status: 400                                                          | QueueDoesNotExist   | 3
          retry-on-status: 5xx                                                          | ThrottlingException | 1
          """)
  void theUsersFiltersBeatTheSdksVerdict(String filter, String code, int attempts) {
    answer(400, code, null);
    Calls.with(
        "{" + filter + "}",
        calls -> assertThat(calls.of(AwsSdkTest::findQueue).attempts()).isEqualTo(attempts));
  }

  @Test
  void theUsersReaderBeatsTheSdksVerdict() {
    ResponseReader byStatusAlone =
        failure ->
            failure instanceof AwsServiceException e ? FailedResponse.of(e.statusCode()) : null;
    answer(400, "ThrottlingException", null);
    Calls.in(
        Calls.app("{}").withBean(ResponseReader.class, () -> byStatusAlone),
        calls -> assertThat(calls.of(AwsSdkTest::findQueue).attempts()).isOne());
  }

  @Test
  void theSdksRetryableExceptionOverrulesTheResponseThatItWraps() {
    answer(400, "QueueDoesNotExist", null);
    Exception missing = catchException(AwsSdkTest::findQueue);
    assertThat(missing).isInstanceOf(QueueDoesNotExistException.class);
    Calls.with(
        "{}",
        calls -> {
          assertThat(calls.attempts(new IllegalStateException(missing))).isOne();
          assertThat(calls.attempts(RetryableException.create("not yet", missing))).isEqualTo(3);
        });
  }

  @Test
  void anExceptionThatATestBuildsWithoutAResponseIsRetried() {
    Calls.with(
        "{}",
        calls -> assertThat(calls.attempts(AwsServiceException.builder().build())).isEqualTo(3));
  }

  @Test
  void theSdkRetriesByItselfUnlessItIsToldNotTo() {
    answer(500, "InternalFailure", null);
    assertThatThrownBy(AwsSdkTest::findQueue).isInstanceOf(AwsServiceException.class);
    assertThat(SERVER.requests()).isOne();

    answer(500, "InternalFailure", null);
    try (SqsClient byDefault = builder().build()) {
      assertThatThrownBy(byDefault::listQueues).isInstanceOf(AwsServiceException.class);
    }
    assertThat(SERVER.requests()).isEqualTo(3);
  }
}
