package example.released;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.retry.Strategy;
import dev.retry.spring.autoconfigure.RetryAutoConfiguration;
import dev.retry.test.VirtualClock;
import java.util.concurrent.Executor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/**
 * Uses all that is released, and throws unless it behaves as it did. Add to it at a release; to
 * change what it expects is to break somebody's program.
 */
@SpringBootApplication
@Import(VirtualClock.class)
@ImportAutoConfiguration(RetryAutoConfiguration.class)
public class Application {

  public static void main(String[] args) throws Exception {
    PlainJava.check();
    try (var context = SpringApplication.run(Application.class)) {
      context.getBean(Annotations.class).check();
      var properties = context.getBean(Properties.class);
      properties.check();
      context.getBean(Reports.class).check();
      properties.checkShutdownGrace(context);
    }
    try (var context = SpringApplication.run(Application.class, "--retry.enabled=false")) {
      context.getBean(Properties.class).checkSwitchedOff();
    }
  }

  @Bean
  Strategy limited() {
    return Strategy.constant(ofSeconds(7));
  }

  @Bean
  Strategy custom() {
    return attempt -> attempt < 3 ? ofMillis(attempt) : Strategy.STOP;
  }

  @Bean
  Executor retryExecutor() {
    return task -> new Thread(task, "later").start();
  }
}
