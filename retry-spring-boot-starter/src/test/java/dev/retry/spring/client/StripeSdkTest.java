package dev.retry.spring.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.stripe.Stripe;
import com.stripe.StripeClient;
import com.stripe.exception.ApiConnectionException;
import com.stripe.exception.CardException;
import com.stripe.exception.StripeException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs Stripe's client against a server on loopback. */
@Tag("slow")
class StripeSdkTest {

  @RegisterExtension static final ScriptedServer SERVER = new ScriptedServer();

  private static StripeClient.StripeClientBuilder builder() {
    return StripeClient.builder().setApiKey("sk_test_made_up").setApiBase(SERVER.url());
  }

  private static Object fetchCharge() throws StripeException {
    return builder().setMaxNetworkRetries(0).build().v1().charges().retrieve("ch_1");
  }

  private static void answer(int status, String code, String header) {
    SERVER.answer(status, "{\"error\": {\"code\": \"" + code + "\"}}", header);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          402 | card_declined          |                            | HARD_STOP []
          404 | resource_missing       |                            | HARD_STOP []
          500 | unknown                |                            | ATTEMPTS_EXHAUSTED [100, 100]
          409 | idempotency_key_in_use |                            | ATTEMPTS_EXHAUSTED [100, 100]
          400 | rate_limit             |                            | ATTEMPTS_EXHAUSTED [100, 100]
          429 | rate_limit             | Stripe-Should-Retry: false | ATTEMPTS_EXHAUSTED [100, 100]
          429 | lock_timeout           | Retry-After: 2             | ATTEMPTS_EXHAUSTED [2000, 2000]
          400 | unknown                | Stripe-Should-Retry: true  | ATTEMPTS_EXHAUSTED [100, 100]
          500 | unknown                | Stripe-Should-Retry: false | HARD_STOP []
          """)
  void stripesAdviceCountsBeforeTheStatus(int status, String code, String header, String ending) {
    answer(status, code, header);
    Calls.with(
        "{}",
        calls -> assertThat(calls.of(StripeSdkTest::fetchCharge).summary()).isEqualTo(ending));
  }

  @Test
  void aDeclinedCardIsOneRequestAndReachesTheCallerAsItIs() {
    answer(402, "card_declined", null);
    Calls.with(
        "{}",
        calls ->
            assertThatThrownBy(
                    () ->
                        calls
                            .context()
                            .getBean(Calls.Annotated.class)
                            .call(StripeSdkTest::fetchCharge))
                .isInstanceOf(CardException.class));
    assertThat(SERVER.requests()).isOne();
  }

  @Test
  void aFailureWithoutOneOfStripesErrorsIsJudgedByItsStatusIfItHasOne() {
    Calls.with(
        "{}",
        calls -> {
          SERVER.answer(502, "<html>Bad Gateway</html>", null);
          assertThat(calls.of(StripeSdkTest::fetchCharge).attempts()).isEqualTo(3);
          SERVER.answer(403, "<html>Forbidden</html>", null);
          assertThat(calls.of(StripeSdkTest::fetchCharge).attempts()).isOne();
          assertThat(calls.attempts(new ApiConnectionException("refused"))).isEqualTo(3);
        });
  }

  @ParameterizedTest
  @CsvSource({
    "retry-on: com.stripe.exception.StripeException, 3",
    "retry-on: com.stripe.exception.CardException, 3",
    "retry-on: com.stripe.exception.RateLimitException, 1",
    "retry-on: java.lang.Exception, 1",
    "retry-on-status: 402, 3"
  })
  void theUsersFiltersBeatTheSdksVerdict(String filter, int attempts) {
    answer(402, "card_declined", null);
    Calls.with(
        "{" + filter + "}",
        calls -> assertThat(calls.of(StripeSdkTest::fetchCharge).attempts()).isEqualTo(attempts));
  }

  @Test
  void onlyTheStaticMethodsOfTheSdkRetryByDefault() {
    answer(500, "unknown", null);
    assertThatThrownBy(() -> builder().build().v1().charges().retrieve("ch_1"))
        .isInstanceOf(StripeException.class);
    assertThat(SERVER.requests()).isOne();
    assertThat(Stripe.getMaxNetworkRetries()).isEqualTo(2);
  }
}
