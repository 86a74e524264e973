package dev.retry.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.common.header.Header;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.kafka.support.SimpleKafkaHeaderMapper;
import org.springframework.kafka.support.converter.MessagingMessageConverter;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Checks what the manual says of Spring Kafka when the durable module brings Jackson 2. */
@Tag("slow")
class KafkaHeadersTest {

  /** Converts a message as {@code KafkaTemplate.send(Message)} does, and names its headers. */
  public static class HeadersOfARecord implements Supplier<List<String>> {
    @Override
    public List<String> get() {
      return sentBy(new MessagingMessageConverter());
    }

    static List<String> sentBy(MessagingMessageConverter converter) {
      var message =
          MessageBuilder.withPayload("order")
              .setHeader("text", "A-1")
              .setHeader("bytes", new byte[1])
              .build();
      var record = converter.fromMessage(message, "orders");
      return Arrays.stream(record.headers().toArray()).map(Header::key).toList();
    }
  }

  @Test
  void withoutJacksonOnlyHeadersOfBytesAreSent() throws Exception {
    assertThat(headersWithout(".*(tools|fasterxml)/jackson/.*")).containsExactly("bytes");
  }

  @Test
  void withJackson2OtherHeadersAreSentTooWithOneThatListsTheirTypes() throws Exception {
    assertThat(headersWithout(".*tools/jackson/.*"))
        .containsExactlyInAnyOrder("bytes", "text", "spring_json_header_types");
  }

  @Test
  void theSimpleMapperKeepsTheRecordsAsTheyWereWithoutJackson() {
    var converter = new MessagingMessageConverter();
    converter.setHeaderMapper(new SimpleKafkaHeaderMapper());
    assertThat(HeadersOfARecord.sentBy(converter)).containsExactly("bytes");
  }

  @SuppressWarnings("unchecked")
  private static List<String> headersWithout(String jars) throws Exception {
    List<URL> urls = new ArrayList<>();
    for (String entry :
        StringUtils.tokenizeToStringArray(
            System.getProperty("java.class.path"), File.pathSeparator)) {
      URL url = new File(entry).toURI().toURL();
      if (!url.toString().matches(jars)) {
        urls.add(url);
      }
    }
    try (var loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      ClassLoader previous = ClassUtils.overrideThreadContextClassLoader(loader);
      try {
        Class<?> type = loader.loadClass(HeadersOfARecord.class.getName());
        return ((Supplier<List<String>>) type.getConstructor().newInstance()).get();
      } finally {
        ClassUtils.overrideThreadContextClassLoader(previous);
      }
    }
  }
}
