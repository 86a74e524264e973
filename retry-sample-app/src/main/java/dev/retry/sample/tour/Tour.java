package dev.retry.sample.tour;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Plays the scenes, with a restart of the application among them. */
public final class Tour {

  private Tour() {}

  /** Closes {@code first} on the way, and runs {@code second} in its place. */
  public static void play(
      ConfigurableApplicationContext first, SpringApplication second, String... args)
      throws SQLException {
    try (first) {
      // The embedded database lasts as long as the JVM, so the tour leaves no file behind.
      second.setDefaultProperties(
          Map.of("spring.datasource.url", databaseUrl(first), Narrator.RESUMED, true));
      first.getBean(Scenes.class).play();
      first.getBean(DurableScenes.class).beforeTheRestart();
    }
    try (ConfigurableApplicationContext restarted = second.run(args)) {
      restarted.getBean(DurableScenes.class).afterTheRestart();
      restarted.getBean(KeyScenes.class).play();
    }
    System.out.printf(
        "%nTo break it yourself, and watch in the console: mvn -q spring-boot:run -Dspring-boot.run.profiles=serve%n");
  }

  private static String databaseUrl(ConfigurableApplicationContext context) throws SQLException {
    try (Connection connection = context.getBean(DataSource.class).getConnection()) {
      return connection.getMetaData().getURL();
    }
  }
}
