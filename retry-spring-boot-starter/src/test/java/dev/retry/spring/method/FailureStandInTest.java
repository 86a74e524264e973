package dev.retry.spring.method;

import static dev.retry.spring.fixture.Apps.app;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retry.spring.Retryable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A failure of which only the class names are left still leads to the right fallback. */
class FailureStandInTest {

  static class Declined extends RuntimeException {
    Declined(int code) {
      super("code " + code);
    }
  }

  static class Reset extends IOException {
    Reset(int port) {
      super("port " + port);
    }
  }

  static class Mailer {
    @Retryable(fallback = "park")
    public void send(String to) {}

    void park(String to, IOException outage) {}

    void park(String to, Declined declined) {}
  }

  private static void standIn(Consumer<Throwable> check, String... classNames) {
    app()
        .withBean(Mailer.class)
        .run(
            context ->
                check.accept(
                    context
                        .getBean(RetriedMethods.class)
                        .all()
                        .iterator()
                        .next()
                        .standInFor(List.of(classNames))));
  }

  @Test
  void theChainHasTheRecordedClassesInTheirOrder() {
    standIn(
        failure ->
            assertThat(Stream.iterate(failure, link -> link != null, Throwable::getCause))
                .<Class<?>>map(Object::getClass)
                .containsExactly(
                    IllegalStateException.class,
                    UncheckedIOException.class,
                    SocketTimeoutException.class),
        "java.lang.IllegalStateException",
        "java.io.UncheckedIOException",
        "java.net.SocketTimeoutException");
  }

  @Test
  void aClassWithoutAUsableConstructorStillFitsItsFallback() {
    standIn(failure -> assertThat(failure).isInstanceOf(Declined.class), Declined.class.getName());
    standIn(
        failure ->
            assertThat(failure).isInstanceOf(IOException.class).hasMessageContaining("$Reset"),
        Reset.class.getName());
  }

  @Test
  void aNameThatIsGoneOrIsNoExceptionBecomesAPlainException() {
    standIn(
        failure ->
            assertThat(failure)
                .isExactlyInstanceOf(Exception.class)
                .hasMessageContaining("com.example.Gone")
                .hasCauseExactlyInstanceOf(Exception.class),
        "com.example.Gone",
        "java.lang.Thread");
  }
}
