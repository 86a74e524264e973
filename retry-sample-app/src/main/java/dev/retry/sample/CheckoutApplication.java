package dev.retry.sample;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.retry.Jitter;
import dev.retry.Strategy;
import dev.retry.sample.tour.Tour;
import java.sql.SQLException;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** A checkout service. It plays a tour and exits, unless the profile {@code serve} is active. */
@SpringBootApplication
public class CheckoutApplication {

  /** The waits between payment attempts. Their limits are in {@code application.yml}. */
  @Bean
  Strategy payments() {
    return Strategy.exponential(ofMillis(100), ofSeconds(2), 2, Jitter.EQUAL);
  }

  public static void main(String[] args) throws SQLException {
    ConfigurableApplicationContext context = SpringApplication.run(CheckoutApplication.class, args);
    // Not a @Profile, which AOT processing would decide at build time.
    if (!context.getEnvironment().matchesProfiles("serve")) {
      Tour.play(context, new SpringApplication(CheckoutApplication.class), args);
    }
  }
}
