package dev.retry.benchmarks.annotated;

import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;

/** The transaction manager that most applications have. The measured method does not use it. */
@EnableTransactionManagement
public class WithTransactionManager {

  @Bean
  JdbcTransactionManager transactionManager() {
    return new JdbcTransactionManager(new SimpleDriverDataSource());
  }
}
