package example.stored;

import dev.retry.spring.FailedResponse;
import dev.retry.spring.ResponseReader;
import dev.retry.spring.RetryCustomizer;
import dev.retry.test.VirtualClock;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/**
 * Uses everything that the release with durable calls added, and throws unless it behaves as it did
 * then. The application in the folder {@code released} covers the first release. To change what
 * either of them expects is to break somebody's program.
 */
@SpringBootApplication
@Import(VirtualClock.class)
public class Application {

  public static void main(String[] args) throws Exception {
    Awaitility.setDefaultTimeout(Duration.ofSeconds(30));
    PlainJava.check();
    try (var context = SpringApplication.run(Application.class)) {
      context.getBean(Settings.class).check();
      context.getBean(Overrides.class).check();
      context.getBean(StoredCalls.class).check();
    }
    String[] onlyStoring = {"--retry.durable.threads=0", "--retry.endpoint.writable=false"};
    try (var context = SpringApplication.run(Application.class, onlyStoring)) {
      context.getBean(StoredCalls.class).checkThatNothingRuns();
      context.getBean(Actuator.class).checkThatWritesAreRefused();
    }
  }

  /** The exception of a client that the starter does not know. */
  static class BillingException extends Exception {
    final FailedResponse response;

    BillingException(FailedResponse response) {
      this.response = response;
    }
  }

  @Bean
  ResponseReader billing() {
    return failure -> failure instanceof BillingException e ? e.response : null;
  }

  @Bean
  RetryCustomizer stopOnArithmetic() {
    return (name, builder) -> {
      if (name.equals("customized")) {
        builder.doNotRetryIf(ArithmeticException.class::isInstance);
      }
    };
  }
}
