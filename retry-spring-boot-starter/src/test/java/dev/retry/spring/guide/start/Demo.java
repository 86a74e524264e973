package dev.retry.spring.guide.start;

import dev.retry.spring.Retries;
import dev.retry.spring.Retryable;
import java.io.IOException;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Service;

@SpringBootApplication
public class Demo {

  public static void main(String[] args) {
    SpringApplication.run(Demo.class, args);
  }

  @Bean
  CommandLineRunner greetOnce(Greeter greeter) {
    return args -> System.out.println(greeter.greet("Ada"));
  }

  @Service
  public static class Greeter {

    @Retryable("greetings")
    public String greet(String name) throws IOException {
      int attempt = Retries.currentAttempt();
      if (attempt < 3) {
        throw new IOException("The line is busy.");
      }
      return "Hello " + name + ", at attempt " + attempt;
    }
  }
}
