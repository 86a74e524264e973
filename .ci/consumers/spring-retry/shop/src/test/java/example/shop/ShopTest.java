package example.shop;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import example.clients.RatesClient;
import example.clients.Remote;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.client.HttpClientErrorException;

@SpringBootTest
class ShopTest {

  interface Call {
    Object on(Remote remote) throws Exception;
  }

  @Autowired RatesClient rates;
  @Autowired Filters filters;
  @Autowired Waits waits;
  @Autowired Quotes quotes;
  @Autowired Stock stock;
  @Autowired Orders orders;
  @Autowired Refunds refunds;

  private static Remote always(Exception failure) {
    return new Remote(nCopies(20, failure));
  }

  /** Makes a call that keeps failing, and requires that the caller gets the failure itself. */
  private static Remote failing(Call call, Exception failure) {
    Remote remote = always(failure);
    assertThatThrownBy(() -> call.on(remote)).isSameAs(failure);
    return remote;
  }

  private static int attempts(Call call, Exception failure) {
    return failing(call, failure).attempts();
  }

  /** A busy machine makes any wait longer, so only the shortest possible one is certain. */
  private static void assertWaitsAtLeast(Call call, long... millis) {
    Remote remote = failing(call, new IOException());
    assertThat(remote.attempts()).isEqualTo(millis.length + 1);
    for (int i = 0; i < millis.length; i++) {
      assertThat(remote.waitAfter(i + 1)).isGreaterThanOrEqualTo(millis[i]);
    }
  }

  private static Exception response(HttpStatus status, HttpHeaders headers) {
    return HttpClientErrorException.create(status, "", headers, new byte[0], null);
  }

  @Test
  void everySpellingOfTheFiltersSelectsItsFailures() {
    assertThat(attempts(filters::byValue, new IOException())).isEqualTo(3);
    assertThat(attempts(filters::byValue, new IllegalStateException())).isEqualTo(1);
    assertThat(attempts(filters::byInclude, new IllegalStateException())).isEqualTo(3);
    assertThat(attempts(filters::byInclude, new TimeoutException())).isEqualTo(1);
    assertThat(attempts(filters::byExclude, new IOException())).isEqualTo(3);
    assertThat(attempts(filters::byExclude, new IllegalArgumentException())).isEqualTo(1);
  }

  @Test
  void aRecoveryHasItsTransactionAndLombokKeepsItsConstructor() throws Exception {
    assertThat(refunds.refund(always(new IOException()))).isEqualTo("in a transaction: true");
    assertThat(new Refunds(null).refund(new Remote(nCopies(0, null)))).isEqualTo("answer");
  }

  @Test
  void aRetriedTypeBelowAnExcludedOneIsRetried() {
    assertThat(attempts(filters::belowExcluded, new FileNotFoundException())).isEqualTo(3);
    assertThat(attempts(filters::belowExcluded, new IOException())).isEqualTo(1);
  }

  @Test
  void anExcludedTypeThatIsOnlyACauseIsRetried() {
    var excluded = new IllegalArgumentException(new IOException());
    assertThat(attempts(filters::withBothLists, new IOException(excluded))).isEqualTo(3);
    assertThat(attempts(filters::withBothLists, excluded)).isEqualTo(1);
  }

  @Test
  void anExpressionSelectsItsFailures() {
    assertThat(attempts(filters::byExpression, new IOException("busy"))).isEqualTo(3);
    assertThat(attempts(filters::byExpression, new IOException("gone"))).isEqualTo(1);
  }

  @Test
  void aViolatedConstraintAndANotFoundAreRetried() {
    assertThat(attempts(rates::withoutFilter, new DataIntegrityViolationException("taken")))
        .isEqualTo(3);
    assertThat(attempts(rates::withoutFilter, response(HttpStatus.NOT_FOUND, new HttpHeaders())))
        .isEqualTo(3);
  }

  @Test
  void retryAfterNeitherEndsTheCallNorLengthensItsWaits() {
    var headers = new HttpHeaders();
    headers.set(HttpHeaders.RETRY_AFTER, "45");
    Remote remote = failing(rates::withoutFilter, response(HttpStatus.TOO_MANY_REQUESTS, headers));
    assertThat(remote.attempts()).isEqualTo(3);
    assertThat(remote.waitAfter(1)).isBetween(60L, 44_000L);
  }

  @Test
  void constantsSetTheAttemptsAndWaits() {
    assertWaitsAtLeast(rates::withConstants, 40, 40, 40);
  }

  @Test
  void waitsGrowOrAreRandom() {
    assertWaitsAtLeast(waits::growing, 20, 60, 100);
    assertWaitsAtLeast(waits::uniform, 30, 30, 30);
  }

  @Test
  void placeholdersAndBeansSetTheAttemptsAndWaits() {
    assertWaitsAtLeast(waits::byPlaceholder, 30, 30, 30);
    assertWaitsAtLeast(waits::byPlaceholderInSpel, 30, 30, 30);
    assertWaitsAtLeast(waits::byBean, 30, 30, 30);
  }

  @Test
  void aMethodKnowsHowOftenItHasFailed() throws Exception {
    assertThat(waits.countsFailures(new Remote(nCopies(2, new IOException())))).isEqualTo(2);
  }

  @Test
  void aPrivateMethodIsNotRetried() {
    assertThat(attempts(waits::callsPrivate, new IOException())).isEqualTo(1);
  }

  @Test
  void theNearestRecoveryAnswersAndMayTakeOnlyTheFirstArguments() throws Exception {
    assertThat(quotes.quote(always(new FileNotFoundException()), 7)).isEqualTo("offline 7");
    assertThat(quotes.quote(always(new TimeoutException()), 7))
        .isEqualTo("broken TimeoutException");
    assertThat(quotes.quote(always(new UncheckedIOException(new IOException())), 7))
        .isEqualTo("broken UncheckedIOException");
  }

  @Test
  void aTestCanCallARecoveryItself() {
    assertThat(quotes.offline(new IOException(), null, 1)).isEqualTo("offline 1");
  }

  @Test
  void aNamedRecoveryAnswers() {
    assertThat(quotes.named(always(new IOException()))).containsExactly("second");
  }

  @Test
  void aRecoveryMayThrowMoreThanItsMethod() {
    assertThatThrownBy(() -> quotes.store(always(new IOException())))
        .cause()
        .isInstanceOf(TimeoutException.class);
  }

  @Test
  void anInterfaceMayHaveTheAnnotations() throws Exception {
    Remote remote = always(new IOException());
    assertThat(stock.count(remote)).isEqualTo("unknown");
    assertThat(remote.attempts()).isEqualTo(3);
  }

  @Test
  void aTransactionThatCommitsOnACheckedExceptionIsRepeated() {
    assertThat(attempts(orders::place, new IOException())).isEqualTo(3);
  }
}
