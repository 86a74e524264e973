package dev.retry.durable.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import dev.retry.FailedAttempt;
import dev.retry.FinishedCall;
import dev.retry.RetryListener;
import dev.retry.durable.Durable;
import dev.retry.durable.fixture.Apps;
import dev.retry.spring.Retryable;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** One instance of a cluster, in a JVM of its own. It ends when its input does. */
@Import({Apps.Jdbc.class, Node.Work.class, Node.NewWork.class})
public class Node {

  private static final CountDownLatch GO = new CountDownLatch(1);

  public static void main(String[] arguments) throws IOException {
    var application = new SpringApplication(Node.class);
    application.setWebApplicationType(WebApplicationType.NONE);
    try (var context = application.run(arguments)) {
      System.out.println("> ready");
      var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line; (line = input.readLine()) != null; ) {
        if (line.equals("go")) {
          GO.countDown();
        } else {
          context.getBean(Work.class).work(line, 0);
        }
      }
    }
  }

  @Bean
  HikariDataSource dataSource(Environment environment) {
    var pool = new HikariDataSource();
    pool.setJdbcUrl(environment.getRequiredProperty("url"));
    pool.setMaximumPoolSize(6);
    pool.setConnectionTimeout(1000);
    return pool;
  }

  @Bean
  RetryListener reporter() {
    return new RetryListener() {
      @Override
      public void onFailure(FailedAttempt failed) {
        System.out.println("> failed");
      }

      @Override
      public void onFinish(FinishedCall call) {
        System.out.println("> " + call.outcome() + " on " + Thread.currentThread().getName());
      }
    };
  }

  /** The methods of every version. */
  public static class Work {
    private final JdbcTemplate jdbc;

    Work(JdbcTemplate jdbc) {
      this.jdbc = jdbc;
    }

    @Durable("work")
    @Retryable("calls")
    @Transactional
    public void work(String what, int millis) {
      jdbc.update("insert into effects values (?)", what);
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
    }

    @Durable("stall")
    @Retryable("calls")
    @Transactional(rollbackFor = InterruptedException.class)
    public void stall() throws InterruptedException {
      jdbc.update("insert into effects values (?)", "pid " + ProcessHandle.current().pid());
      System.out.println("> stalled");
      GO.await();
    }

    @Durable("halt")
    @Retryable("calls")
    public void halt() {
      Runtime.getRuntime().halt(9);
    }
  }

  /** What the new version adds. */
  @ConditionalOnProperty("new-version")
  public static class NewWork {
    private final JdbcTemplate jdbc;

    NewWork(JdbcTemplate jdbc) {
      this.jdbc = jdbc;
    }

    @Durable("new-work")
    @Retryable("calls")
    @Transactional
    public void work(String what) {
      jdbc.update("insert into effects values (?)", what);
    }
  }
}
