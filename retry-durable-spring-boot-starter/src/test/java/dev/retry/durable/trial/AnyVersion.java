package dev.retry.durable.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import dev.retry.durable.Durable;
import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Comparator;
import javax.sql.DataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.DeferredImportSelector;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

/**
 * An application that runs on the released jars as well as on today's. The JVM ignores the
 * attributes that an annotation does not have, so on the released jars it is the application as it
 * was before it used them. Each effect says which jars made it.
 */
@EnableTransactionManagement(proxyTargetClass = true)
@Import({AnyVersion.AutoConfigurations.class, AnyVersion.Work.class, AnyVersion.OrderedWork.class})
public class AnyVersion {

  /** The two versions have their auto-configurations in different packages. */
  static class AutoConfigurations implements DeferredImportSelector {
    @Override
    public String[] selectImports(AnnotationMetadata importing) {
      return ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
          .filter(name -> name.matches(".*\\.(Aop|Retry|Durable)AutoConfiguration"))
          .filter(name -> name.startsWith("dev.retry") || name.contains("Aop"))
          .sorted(Comparator.reverseOrder())
          .toArray(String[]::new);
    }
  }

  /** Each line of input, such as "plain a 10", stores the calls a0 to a9. */
  public static void main(String[] arguments) throws IOException {
    var application = new SpringApplication(AnyVersion.class);
    application.setWebApplicationType(WebApplicationType.NONE);
    try (var context = application.run(arguments)) {
      System.out.println("> ready");
      var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line; (line = input.readLine()) != null; ) {
        String[] words = line.split(" ", -1);
        for (int i = 0; i < Integer.parseInt(words[2]); i++) {
          if (words[0].equals("plain")) {
            context.getBean(Work.class).plain(words[1] + i);
          } else {
            context.getBean(OrderedWork.class).ordered(words[1] + i, i % 5);
          }
        }
        System.out.println("> " + words[0] + " stored");
      }
    }
  }

  @Bean
  HikariDataSource dataSource(Environment environment) {
    var pool = new HikariDataSource();
    pool.setJdbcUrl(environment.getRequiredProperty("url"));
    return pool;
  }

  @Bean
  JdbcTransactionManager transactionManager(DataSource source) {
    return new JdbcTransactionManager(source);
  }

  public static class Work {
    private final JdbcTemplate jdbc;

    Work(DataSource source) {
      this.jdbc = new JdbcTemplate(source);
    }

    /** A first attempt fails, so that each version also reads what the other has written back. */
    @Durable("plain")
    @Retryable("calls")
    @Transactional
    public void plain(String what) {
      writeEffect(jdbc, what);
      if (Retries.currentAttempt() == 1) {
        throw new IllegalStateException("The first attempt fails");
      }
    }
  }

  @ConditionalOnProperty("ordered")
  public static class OrderedWork {
    private final JdbcTemplate jdbc;

    OrderedWork(DataSource source) {
      this.jdbc = new JdbcTemplate(source);
    }

    @Durable(value = "ordered", orderedBy = "#line", keep = "1h")
    @Retryable("calls")
    @Transactional
    public void ordered(String what, int line) {
      writeEffect(jdbc, what);
    }
  }

  private static void writeEffect(JdbcTemplate jdbc, String what) {
    boolean released = Durable.class.getDeclaredMethods().length == 1;
    jdbc.update("insert into effects values (?)", what + (released ? " released" : " new"));
  }
}
