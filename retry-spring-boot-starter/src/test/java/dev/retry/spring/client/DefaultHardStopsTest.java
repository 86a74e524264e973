package dev.retry.spring.client;

import static dev.retry.spring.fixture.Apps.app;
import static dev.retry.spring.fixture.Apps.waits;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.mongodb.MongoException;
import dev.retry.RetryLimitExceededException;
import dev.retry.spring.Retries;
import jakarta.validation.ConstraintViolationException;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.ApplicationContext;
import org.springframework.core.MethodParameter;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.http.HttpStatus;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.authentication.AuthenticationServiceException;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.InternalAuthenticationServiceException;
import org.springframework.validation.BeanPropertyBindingResult;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.server.ResponseStatusException;

class DefaultHardStopsTest {

  static Stream<RuntimeException> hopeless() {
    return Stream.of(
        new ConstraintViolationException(Set.of()),
        new AccessDeniedException("no"),
        new BadCredentialsException("no"),
        new DuplicateKeyException("twice"),
        new ResponseStatusException(HttpStatus.NOT_FOUND));
  }

  private static Throwable thrownBy(ApplicationContext context, RuntimeException failure) {
    return catchThrowable(
        () ->
            context
                .getBean(Retries.class)
                .get("default")
                .run(
                    () -> {
                      throw failure;
                    }));
  }

  @ParameterizedTest
  @MethodSource("hopeless")
  void itIsAHardStopEvenWrappedOrUnderABroadRetryOn(RuntimeException failure) {
    app("retry.defaults.retry-on: java.lang.RuntimeException")
        .run(
            context -> {
              var wrapped = new IllegalStateException(failure);
              assertThat(thrownBy(context, failure)).isSameAs(failure);
              assertThat(thrownBy(context, wrapped)).isSameAs(wrapped);
              assertThat(waits(context)).isEmpty();
            });
  }

  @ParameterizedTest
  @MethodSource("hopeless")
  void namingItInRetryOnLiftsThat(RuntimeException failure) {
    app("retry.defaults.retry-on: " + failure.getClass().getName())
        .run(
            context ->
                assertThat(thrownBy(context, failure))
                    .isInstanceOf(RetryLimitExceededException.class));
  }

  @Test
  void anIdentityProviderThatIsDownIsRetried() {
    Calls.with(
        "{}",
        calls -> {
          assertThat(calls.attempts(new AuthenticationServiceException("down"))).isEqualTo(3);
          assertThat(calls.attempts(new InternalAuthenticationServiceException("down")))
              .isEqualTo(3);
          assertThat(
                  calls.attempts(
                      new AuthenticationServiceException("", new BadCredentialsException("no"))))
              .isOne();
        });
  }

  @Test
  void mongoDbsWriteConflictIsRetriedAndItsOtherViolationsAreNot() {
    var conflict = new MongoException(112, "WriteConflict");
    conflict.addLabel("TransientTransactionError");
    var reported = new DataIntegrityViolationException("conflict", conflict);
    Calls.with(
        "{}",
        calls -> {
          assertThat(calls.attempts(reported)).isEqualTo(3);
          assertThat(calls.attempts(new IllegalStateException(reported))).isEqualTo(3);
          assertThat(
                  calls.attempts(
                      new DuplicateKeyException("twice", new MongoException(11000, "E11000"))))
              .isOne();
        });
  }

  @Test
  void aBindingFailureThatIsAlsoA400IsLiftedByNamingBindException() throws NoSuchMethodException {
    var invalid =
        new MethodArgumentNotValidException(
            new MethodParameter(Object.class.getMethod("equals", Object.class), 0),
            new BeanPropertyBindingResult("order", "order"));
    Calls.with("{}", calls -> assertThat(calls.attempts(invalid)).isOne());
    Calls.with(
        "{retry-on: org.springframework.validation.BindException}",
        calls -> assertThat(calls.attempts(invalid)).isEqualTo(3));
    Calls.with("{retry-on-status: 400}", calls -> assertThat(calls.attempts(invalid)).isEqualTo(3));
  }
}
