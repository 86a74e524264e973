package dev.retry.durable.guide;

import dev.retry.durable.fixture.Apps;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.support.EncodedResource;
import org.springframework.core.io.support.PropertySourceFactory;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;

/** The guide's services on H2, with the settings that their pages show. */
@SpringBootConfiguration
@Import({Geocoder.class, Webhooks.class, Reminders.class, Apps.Jdbc.class})
@PropertySource(
    factory = GuideApplication.FirstYamlBlock.class,
    value = {
      "file:../docs/guide/call-an-api.md",
      "file:../docs/guide/deliver-webhooks.md",
      "file:../docs/guide/do-work-later.md",
      "file:../docs/guide/operate.md"
    })
class GuideApplication {

  static class FirstYamlBlock implements PropertySourceFactory {
    @Override
    public org.springframework.core.env.PropertySource<?> createPropertySource(
        @Nullable String name, EncodedResource page) throws IOException {
      String fromBlock = page.getContentAsString().split("```yaml", -1)[1];
      byte[] yaml =
          fromBlock.substring(0, fromBlock.indexOf("```")).getBytes(StandardCharsets.UTF_8);
      return new YamlPropertySourceLoader()
          .load(page.getResource().getFilename(), new ByteArrayResource(yaml))
          .get(0);
    }
  }

  /** Fails the first attempt of each reminder. */
  static class FlakyMailer implements Reminders.Mailer {
    final List<String> idempotencyKeys = new ArrayList<>();

    @Override
    public void sendReminder(String orderId, String idempotencyKey) {
      boolean first = !idempotencyKeys.contains(idempotencyKey);
      idempotencyKeys.add(idempotencyKey);
      if (first) {
        throw new IllegalStateException("The mail server is busy.");
      }
    }
  }

  @Bean
  FlakyMailer mailer() {
    return new FlakyMailer();
  }

  @Bean
  EmbeddedDatabase dataSource() {
    return new EmbeddedDatabaseBuilder()
        .setType(EmbeddedDatabaseType.H2)
        .generateUniqueName(true)
        .build();
  }
}
